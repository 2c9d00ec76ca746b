local scene = { mode = "lobby", saved = { survivor = "arena:skipper" }, verify_replay = true }

test.case("the player wears the character that is equipped", scene, function()
	test.draw()
	test.step()
	test.equal(world.seats[1].entity.look, "arena:skipper")
end)

test.case("an order to wear what is no character is ignored", scene, function()
	test.order("arena:wear", "arena:medic")
	for _, data in { "arena:fist", "no:such", "", 7, { "arena:chief" }, true } do
		test.order("arena:wear", data)
	end
	test.order("arena:wear")
	test.order("doff", "arena:chief")
	test.equal(world.seats[1].entity.look, "arena:medic")
end)
