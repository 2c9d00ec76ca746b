test.case("each of the Weaver's phases warns, and then fires a wider spiral", function()
	local weaver = world.spawn("weaver", { at = vec(1000, 1000) })
	for phase, count in { 2 * 7, 3 * 7, 5 * 6 } do
		test.play(0.6)
		test.equal({ test.shown("warning"), world.count("thread") }, { phase, 0 })
		test.play(1.6)
		test.equal(world.count("thread"), count)
		for _, thread in world.find({ layer = "shot" }) do
			thread:remove()
		end
		weaver:hurt(210)
	end
end)

test.case("a thread halts, and then finds the player", function()
	local thread = world.spawn("thread", { at = vec(1000, 1000), team = "night" })
	local dummy = world.spawn("scene:dummy", { at = vec(1000, 1200) })
	test.play(1.1)
	local halted = thread.pos
	test.play(0.3)
	test.equal(thread.pos, halted)
	test.play(2)
	test.equal(dummy.hp, 997)
end)
