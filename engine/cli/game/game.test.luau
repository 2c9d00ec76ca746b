local function stairs(): Entity
	return world.objects({ class = "stairs" })[1].entity
end

test.case("the stairs lead down once the crystals are broken", { mode = "crawl", map = "crypt" }, function()
	local hero = world.seats[1].entity
	hero.pos = stairs().pos
	test.play(0.1)
	test.equal(world.map, content.get("crypt").id)
	assert(string.find(table.concat(test.draw()), "3 crystals"))

	for _, crystal in world.find({ at = hero.pos, id = "crystal" }) do
		crystal:hurt(crystal.hp)
	end
	test.play(0.1)
	test.equal(world.map, content.get("crypt").params.next)
	test.equal(hero.pos, world.objects({ name = "start" })[1].pos)
end)

test.case("the run is lost when the hero dies", { mode = "crawl" }, function()
	local hero = world.seats[1].entity
	hero:hurt(hero.hp)
	test.step()
	test.equal(world.outcome, "loss")
end)

test.case("a bot that can't be hurt gets through every floor", { mode = "crawl", bot = true }, function()
	world.seats[1].entity.damage_taken = 0
	test.wait(function()
		return world.outcome
	end, 900)
	test.equal(world.outcome, "win")
end)
