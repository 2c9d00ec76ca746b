local scene = {
	mode = "arena:hunt",
	character = "conjurer",
	map = "scene:open",
	defs = 'Map(id: "open", size: (3000, 3000))',
	options = { survivors = 2 },
}

test.case("a killer bot leaves the hidden conjurer for the double", scene, function()
	local conjurer, killer = world.seats[1].entity, world.nearest({ tag = "killer" })
	test.play(3.1)
	conjurer.pos, killer.pos, world.seats[2].entity.pos = vec(1500, 1500), vec(1500, 1250), vec(100, 2900)
	test.input({ hold = { "arena:ability_1" } })
	test.play(1)
	local double = world.nearest({ id = "double" })
	test.equal({ killer:sees(conjurer), killer:sees(double), double.look }, { false, true, conjurer.id })
	test.input({ movement = vec(1, 0) })
	test.play(1)
	test.near(killer.seat.destination, double.pos, 120)
	assert(vector.magnitude(conjurer.pos - double.pos) > 300)
	test.play(3.1)
	test.equal({ double.alive, conjurer.visibility }, { false, "anyone" })
end)

test.case("vanishing and being Hidden can end in either order", scene, function()
	local conjurer = world.seats[1].entity
	for first = 1, 2 do
		local statuses = { conjurer:attach("vanished"), conjurer:attach("arena:hidden") }
		statuses[first]:remove()
		test.equal(conjurer.visibility, "allies")
		statuses[3 - first]:remove()
		test.equal(conjurer.visibility, "anyone")
	end
end)
