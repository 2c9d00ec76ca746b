-- Giving attachments: levels, stacking, modifiers, tags and resistance.

local api = require("./support.test")

api.case("attach takes a level, a duration and a giver, and calls start", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 100)
	local journal = api.journal({ poison = "poison" }, { "start", "changed" })
	local poison = hero:attach("poison", { level = 3, duration = 2, by = foe })
	test.equal({ poison.level, poison.owner, poison.giver, journal }, { 3, hero, foe, { "poison start" } })
	test.near(poison.remaining, 2)
end)

api.case("an attachment has the place, facing, team and seat of its carrier", function()
	local hero = api.player()
	hero.facing = vec(0, 1)
	local charm = hero:attach("charm")
	test.equal({ charm.pos, charm.facing, charm.team, charm.seat }, { api.MIDDLE, vec(0, 1), "heroes", world.seats[1] })
end)

api.case("a negative duration does not make a status last for ever", function()
	local hero = api.spawn("hero")
	pcall(hero.attach, hero, "poison", { duration = -1 })
	test.step(3)
	test.equal(hero:attachments(), {})
end)

api.case("only what can be carried is attached, and only an entity is spawned", function()
	local hero = api.spawn("hero")
	for _, id in { "foe", "dot", "fire", "field", "ground" } do
		api.raises(id, function()
			hero:attach(id)
		end)
	end
	for _, id in { "gun", "dot", "field" } do
		api.raises(id, function()
			hero:spawn(id)
		end)
	end
end)

api.case("attachments are found by tag or id, oldest first", function()
	local hero = api.spawn("hero")
	local gone, old, gun = hero:attach("charm"), hero:attach("charm"), hero:attach("gun")
	gone:remove()
	local young = hero:attach("charm")
	test.equal({ hero:attachment("trinket"), hero:attachment("api:gun"), hero:attachment("poison") }, { old, gun })
	test.equal({ hero:attachments(), hero:attachments("charm") }, { { old, gun, young }, { old, young } })
end)

api.case("setting the level calls changed with the new stats, and stays from 1 to max_level", function()
	local gun = api.spawn("hero"):attach("gun")
	local damages = {}
	api.on(gun, "changed", function(self)
		table.insert(damages, self.damage)
	end)
	for _, level in { 3, 3, 99, 0 } do
		gun.level = level
	end
	test.equal({ damages, gun.level }, { { 20, 30, 10 }, 1 })
end)

for stacking, expected in { Refresh = { 3, 2 }, Level = { 5, 2 }, Time = { 3, 3 } } do
	local defs = `Status(id: "mark", like: "api:poison", stacking: {stacking})`
	api.case(`stacking by {stacking} changes the first copy, and tells it so`, defs, function()
		local hero = api.spawn("hero")
		local first = hero:attach("scene:mark", { level = 2, duration = 2 })
		local journal = api.journal({ mark = "scene:mark" }, { "start", "changed" })
		test.equal(hero:attach("scene:mark", { level = 3, duration = 1 }), first)
		test.equal({ first.level, journal }, { expected[1], { "mark changed" } })
		test.near(first.remaining, expected[2])
	end)
end

api.case("a status that is given again in its own stop starts afresh", function()
	local hero = api.spawn("hero")
	local first = hero:attach("poison")
	api.on(first, "stop", function()
		hero:attach("poison")
	end)
	first:remove()
	test.equal({ first.alive, #hero:attachments("poison") }, { false, 1 })
end)

api.case(
	"tags, modifiers and resistance hold from start for as long as the attachment lasts",
	[[Passive(
		id: "amulet",
		like: "api:charm",
		carrier_tags: ["blessed"],
		resists: ["harmful"],
		modifiers: {"speed": (flat: 10), "damage": (times: 2, of: "arms")},
	)]],
	function()
		local hero = api.spawn("hero")
		local gun = hero:attach("gun")
		local function read()
			return { hero:is("blessed"), #world.find({ tag = "blessed" }), hero.speed, hero.damage, gun.damage }
		end
		local at_start
		api.on("scene:amulet", "start", function()
			at_start = read()
		end)
		local amulet = hero:attach("scene:amulet", { level = 2 })
		test.equal(at_start, { true, 1, 80, 0, 40 })
		test.equal(hero:attach("poison"), nil)
		amulet:remove()
		test.equal(read(), { false, 0, 60, 0, 10 })
		assert(hero:attach("poison"))
	end
)

api.case("modify works on the base at once, replaces itself, and ends with nil or with the attachment", function()
	local hero = api.spawn("hero")
	local charm = hero:attach("charm")
	charm:modify("speed", { flat = 40, percent = 50, times = 2 })
	test.equal(hero.speed, 300)
	hero.speed = 10
	test.equal(hero.speed, 150)
	charm:modify("speed", { flat = 1 })
	test.equal(hero.speed, 11)
	charm:modify("speed", nil)
	test.equal(hero.speed, 10)
	charm:modify("grit", { flat = 2 })
	test.equal(hero.grit, 3)
	charm:remove()
	test.equal(hero.grit, 1)
end)

api.case("a status that blocks moving stops a walker and a chaser, and not a dash", function()
	local hero, foe = api.player(), api.spawn("foe", 200)
	test.input({ movement = vec(0, 1) })
	foe.chase = "brave"
	hero:attach("stun")
	foe:attach("stun")
	test.step(5)
	test.equal({ hero.pos, foe.pos }, { api.MIDDLE, api.at(200) })
	hero:dash(vec(30, 0), 0.1)
	test.play(0.2)
	test.near(hero.pos, api.at(30), 0.01)
end)

api.case("made lists what an attachment has spawned, oldest first", function()
	local gun = api.spawn("hero"):attach("gun")
	local gone, old = gun:spawn("pool"), gun:spawn("pool")
	gone:remove()
	local young = gun:spawn("pool")
	test.equal(gun:made(), { old, young })
end)

api.case("made leaves out what is not alive", function()
	local gun = api.spawn("hero"):attach("gun")
	gun:spawn("minion").hp = 0
	test.equal(gun:made(), {})
end)

api.case("the match carries its map", function()
	test.equal(world.match:attachment("ground").id, "api:ground")
end)

api.case(
	"one that is given again is told refreshed, after changed",
	'Status(id: "chill", stacking: Level, max_level: 2, script: "@api/probe.luau")',
	function()
		local hero = api.spawn("hero")
		local lines = api.journal({ chill = "scene:chill" }, { "start", "changed", "refreshed" })
		for _ = 1, 3 do
			hero:attach("scene:chill")
		end
		test.equal(lines, { "chill start", "chill changed", "chill refreshed", "chill refreshed" })
	end
)
