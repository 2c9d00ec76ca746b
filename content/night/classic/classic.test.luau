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

local ODDITIES = [[
	Character(id: "nobody", hp: 1),
	Character(id: "pet", team: "player", hp: 1, magnet: 60),
	Enemy(id: "thief", team: "thieves", hp: 1, magnet: 60),
	Weapon(id: "stick", tags: ["classic_weapon"]),
]]
local modded = { mode = "classic", set = quiet.set, defs = ODDITIES, character = "scene:nobody" }

test.case("an ally's gems are the player's and a foe's are not, and only a foe is a kill", modded, function()
	local hero = world.seats[1].entity
	for index, id in { "scene:pet", "scene:thief" } do
		local collector = world.spawn(id, { at = vec(100 * index, 100) })
		world.add_seat({ bot = "classic_bot" }).entity = collector
		world.spawn("gem", { at = collector.pos, stats = { xp = index } })
		test.step()
		collector.hp = 0
		test.step()
	end
	test.equal({ hero:get("xp"), world.metric("kills"), world.outcome }, { 1, 1, nil })
end)

test.case("a bare character with a bare weapon gains levels, and is hunted", modded, function()
	local hero = world.seats[1].entity
	hero:attach("scene:stick")
	world.signal("xp", { to = hero, amount = hero:get("need") })
	test.draw()
	test.answer(#world.seats[1].pending.options)
	world.spawn("bat", { at = hero.pos + vec(100, 0) })
	test.wait(function()
		return world.outcome == "loss"
	end)
end)
