local quiet = { mode = "classic", set = { "night:classic.waves=Delete" } }

test.case("a slain bat drops a gem, which is worth its xp", quiet, function()
	local hero = world.seats[1].entity
	local bat = world.spawn("bat", { at = hero.pos + vec(150, 0) })
	test.wait(function()
		return not bat.alive
	end)
	test.input({ destination = world.nearest({ layer = "pickup" }).pos })
	test.play(2)
	test.equal(hero:get("xp"), content.stat("bat", "xp"))
end)

test.case("a level's first card upgrades the knife", quiet, function()
	local hero = world.seats[1].entity
	world.signal("xp", { to = hero, amount = hero:get("need") })
	test.answer(1)
	test.equal(hero:attachment("magic_knife").level, 2)
end)
