-- Moving a match to another map.

local api = require("./support.test")

local MAPS = [[
	Map(id: "cave", tile_size: 20, size: (400, 200), script: "@api/probe.luau", legend: {'#': (solid: true)}),
	Map(id: "pit", size: (80, 80), script: "@api/probe.luau"),
	Map(id: "hall", size: (400, 400), objects: {"door": (at: (30, 70)), "guard": (class: "api:foe", at: (300, 300))}),
	Shot(id: "blade", motion: Orbit, range: 30, speed: 10),
	Prop(id: "turret", speed: 0),
]]

local function case(name: string, run: () -> ())
	api.case(name, MAPS, run)
end

local function move(map: string, options: any)
	world.set_map(`scene:{map}`, options)
	test.step()
end

case("the move is made as the tick ends, and the seat's entity keeps all that it has", function()
	local hero = api.player()
	local gun, poison = hero:attach("gun", { level = 3 }), hero:attach("poison")
	local alarms = api.calls(world.match, "alarm")
	api.as(world.match, function(self)
		self:after(0.5, "alarm")
	end)
	hero.hp = 40
	world.set_map("scene:cave")
	test.equal({ world.map, hero.pos }, { "api:ground", api.MIDDLE })
	test.step()
	test.equal({ world.map, world.size, world.tile_size, world.tick }, { "scene:cave", vec(400, 200), 20, 1 })
	test.equal({ world.seats[1].entity, hero.pos, hero.hp, gun.level }, { hero, vec(200, 100), 40, 3 })
	test.play(0.5)
	test.equal({ #alarms, poison.alive }, { 1, true })
end)

case("what is left behind stops and does not die, between one map's stop and the next one's start", function()
	move("pit")
	local hero, foe = api.player(), api.spawn("foe")
	local things = { pit = "scene:pit", cave = "scene:cave", foe = foe, hero = hero, match = world.match }
	local journal = api.journal(things, { "start", "stop", "died", "any_died", "map_changed" })
	local changes = api.calls(world.match, "map_changed")
	move("cave")
	test.equal(
		journal,
		{ "pit stop", "foe stop", "cave start", "match map_changed", "hero map_changed", "cave map_changed" }
	)
	test.equal({ changes, foe.alive }, { { { "scene:pit", { hero } } }, false })
end)

case("companions and those that are kept come along, and bullets and turrets do not", function()
	local hero, keeper = api.player(), api.spawn("foe", 200)
	local charm = hero:attach("charm")
	local pet = keeper:attach("charm"):spawn("minion")
	local made = { charm:spawn("hero"), charm:spawn("scene:blade"), charm:spawn("pool"), charm:spawn("scene:turret") }
	move("cave", { at = vec(50, 60), keep = { pet } })
	test.equal({ made[1].alive, made[2].alive, made[3].alive, made[4].alive }, { true, true, false, false })
	test.equal({ hero.pos, pet.pos, made[2].pos, keeper.alive }, { vec(50, 60), vec(50, 60), vec(50, 60), false })
end)

case("a seat's entity outlives the map that spawned it", function()
	local hero = world.match:attachment("ground"):spawn("hero")
	world.seats[1].entity = hero
	move("cave")
	assert(hero.alive)
end)

case("what a stop handler spawns does not reach the next map", function()
	api.spawn("foe")
	api.on("foe", "stop", function()
		api.spawn("foe")
	end)
	move("cave")
	test.equal(world.count("foe"), 0)
end)

case("the later of two calls stands, and a call during a move waits a tick", function()
	local hero = api.player()
	api.on("scene:cave", "start", function()
		world.set_map("scene:pit")
	end)
	world.set_map("scene:pit", { at = vec(20, 20) })
	move("cave")
	test.equal({ world.map, hero.pos }, { "scene:cave", vec(200, 100) })
	test.step()
	test.equal(world.map, "scene:pit")
end)

case("the same map starts again, and a seed decides its draws alone", function()
	local draws = {}
	api.on("scene:cave", "start", function()
		table.insert(draws, random.spawns.number())
	end)
	move("cave", { seed = 5 })
	world.set_tile(vec(10, 10), "#")
	local after_first = random.spawns.number()
	move("cave", { seed = 5 })
	test.equal({ draws[2], world.tile(vec(10, 10)) }, { draws[1], " " })
	assert(random.spawns.number() ~= after_first)
	move("cave", { seed = 6 })
	assert(draws[3] ~= draws[1])
end)

case("arrivals stand as near to their place as a generator's walls allow", function()
	local hero = api.player()
	api.on("scene:cave", "start", function()
		for x = 90, 250, 20 do
			for y = 10, 190, 20 do
				world.set_tile(vec(x, y), "#")
			end
		end
	end)
	move("cave", { at = vec(95, 110) })
	test.near(hero.pos, vec(70, 110), 21)
end)

case("the map's objects are spawned, and the arrivals stand at the one that is named", function()
	local hero = api.player()
	api.raises("there is no object on `scene:hall` called `dor`", function()
		world.set_map("scene:hall", { at = "dor" })
	end)
	move("hall", { at = "door" })
	test.equal({ hero.pos, world.objects({ name = "guard" })[1].entity.pos }, { vec(30, 70), vec(300, 300) })
	move("hall")
	test.equal(world.count("foe"), 1)
end)

case("a dash and a walk to a point end with the map", function()
	local hero, pet = api.player(), api.spawn("hero", 100)
	hero:dash(vec(600, 0), 1)
	pet:go_to(api.at(400))
	move("cave", { keep = { pet } })
	hero.pos = vec(50, 50)
	test.play(0.5)
	test.equal({ hero.pos, pet.pos }, { vec(50, 50), vec(200, 100) })
end)

case("a match that ends stays where it is, and a paused one waits", function()
	api.as(world.match, function()
		world.seats[1]:offer("chosen", { options = { 1 }, pauses = true })
	end)
	move("cave")
	test.equal(world.map, "api:ground")
	test.answer(1)
	test.equal(world.map, "scene:cave")
	api.on(world.match, "think", function()
		world.finish("win")
	end)
	move("pit")
	test.equal({ world.map, world.outcome }, { "scene:cave", "win" })
end)

case("only a map can be moved to, and only by the rules", function()
	api.raises("`api:hero` is not a map", function()
		world.set_map("hero")
	end)
	assert(api.as_screen({ { call = "world.set_map", with = { "scene:cave" } } })[1].error)
	test.step()
	test.equal(world.map, "api:ground")
end)
