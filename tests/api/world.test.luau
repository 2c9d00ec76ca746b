-- The rest of `world`, and `content` and `random`.

local api = require("./support.test")

api.case(
	"the world tells its time, its map and its setup",
	{ seed = 7, bot_level = "hard", options = { 1 } },
	function()
		test.play(0.5)
		test.equal({ world.time, world.tick, world.size, world.tile_size }, { 0.5, 30, vec(1000, 1000), 40 })
		test.equal({ world.map, world.match.id }, { "api:ground", "api:field" })
		test.equal({ world.seed, world.bot_level, world.options, world.setting("gore") }, { 7, "hard", { 1 }, true })
	end
)

api.case("a tick goes through its steps in the order of the manual", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 25)
	foe.hp, hero.magnet = 5, 1
	local journal = api.journal({ gun = hero:attach("gun") }, { "cast" })
	local function note(who: any, handler: string)
		api.on(who, handler, function(self)
			table.insert(journal, `{self.id} {handler} at {world.tick}`)
		end)
	end
	local touchers = { api.spawn("coin"), api.spawn("brute", -15), hero:spawn("pool", { at = api.at(50) }) }
	for _, thing in touchers do
		note(thing, "touch")
	end
	for _, handler in { "any_order", "any_died", "alarm", "think" } do
		note(world.match, handler)
	end
	api.as(world.match, function(self)
		self:after(0, "alarm")
	end)
	test.order("api:begin")
	test.equal(journal, {
		"api:field any_order at 0",
		"gun cast",
		"api:pool touch at 0",
		"api:brute touch at 0",
		"api:coin touch at 0",
		"api:field any_died at 0",
		"api:field alarm at 1",
		"api:field think at 1",
	})
end)

api.case("the first outcome stands, and one that the mode lacks is an error", function()
	api.raises("outcomes", function()
		world.finish("draw")
	end)
	test.equal(world.outcome, nil)
	world.finish("win")
	world.finish("loss")
	test.step(3)
	test.equal({ world.outcome, world.tick }, { "win", 0 })
end)

api.case("a metric starts at 0, and is set and added to", function()
	test.equal(world.metric("score"), 0)
	world.set_metric("score", 0.1)
	world.add_metric("score", 2)
	test.equal(world.metric("score"), 2.1)
end)

api.case("show takes an effect or a sound, with every option, and nothing else", function()
	world.show("spark", { at = vec(1, 1), to = vec(2, 2), radius = 3, colour = "#ffffff", text = 4, team = "heroes" })
	world.show("ping")
	test.equal({ test.shown("spark"), test.shown("ping") }, { 1, 1 })
	api.raises("dot", function()
		world.show("dot")
	end)
end)

api.case("show refuses a text that is not a number or words", function()
	api.raises("text", function()
		world.show("spark", { text = vec(1, 1) })
	end)
end)

api.case("saved data reads back, is changed by saving it again, and is cleared with nil", function()
	world.save("owned", { sword = true })
	local owned = world.saved("owned")
	owned.shield = true
	world.save("owned", owned)
	test.equal(world.seats[1]:saved("owned", "api"), { sword = true, shield = true })
	world.save("owned", nil)
	test.equal(world.saved("owned"), nil)
end)

api.case("saving a handle, or for a pack that is not needed, is an error", function()
	api.raises("", function()
		world.save("friend", api.spawn("hero"))
	end)
	api.raises("base", function()
		world.save("volume", 0, "base")
	end)
end)

api.case("a definition has what was written, with ids in full and defaults nil", function()
	local venom = content.get("venom")
	test.equal({ venom.id, venom.kind, venom.pack, venom.speed, venom.mass }, { "api:venom", "Shot", "api", 600 })
	test.equal({ venom.applies.poison.id, api.spawn("venom").def }, { "api:poison", venom })
	api.raises("venom", function()
		content.get("venon")
	end)
end)

api.case(
	"content has and lists only what is loaded, and neither abstract nor disabled",
	[[Prop(id: "plan", abstract: true), Prop(id: "ruin", disabled: true), Prop(id: "b"), Prop(id: "a")]],
	function()
		test.equal(
			{ content.has("hero"), content.has("scene:plan"), content.has("scene:ruin") },
			{ true, false, false }
		)
		test.equal(content.has("absent:hero"), false)
		test.equal(
			content.list({ kind = "Prop" }),
			{ content.get("rock"), content.get("scene:b"), content.get("scene:a") }
		)
		test.equal(content.list({ tag = "arms", pack = "api" }), { content.get("gun") })
	end
)

api.case("content.stat gives a stat at a level, or its default", function()
	test.equal({ content.stat("gun", "damage"), content.stat("gun", "damage", 3) }, { 10, 20 })
	test.equal({ content.stat("hero", "hp"), content.stat("hero", "grit") }, { 100, 1 })
	api.raises("damage", function()
		content.stat("gun", "damag")
	end)
end)

api.case("every stream keeps within its bounds", function()
	for _, stream in { random, random.spawns, random.offers } :: { Stream } do
		local drawn = {}
		for _ = 1, 100 do
			local unit, under, between = stream.number(), stream.number(5), stream.number(-3, -2)
			assert(unit >= 0 and unit <= 1 and under >= 0 and under <= 5 and between >= -3 and between <= -2)
			assert(stream.chance(1) and not stream.chance(0))
			test.near(vector.magnitude(stream.direction()), 1)
			local offset = vector.abs(stream.spot(api.MIDDLE, 100) - api.MIDDLE)
			assert(offset.x <= 100 and offset.y <= 100, `a spot was {offset} away`)
			drawn[stream.integer(1, 3)] = true
			drawn[stream.pick({ "a", "b" })] = true
		end
		test.equal({ drawn, stream.pick({}) }, { { true, true, true, a = true, b = true } })
	end
end)

api.case("scripts have no files, clock or shared globals", function()
	-- selene: allow(undefined_variable, global_usage)
	test.equal({ io, os, _G, debug, loadstring, app }, {})
end)
