-- Finding things, seeing, and asking about the ground.

local api = require("./support.test")

api.case("find gives bodies nearest first, and nearest gives the first of them", function()
	local far, near = api.spawn("foe", 200), api.spawn("rock", -50)
	api.spawn("bolt")
	local query = { at = api.MIDDLE }
	test.equal({ world.find(query), world.nearest(query) }, { { near, far }, near })
	test.equal(world.nearest({ at = api.MIDDLE, radius = 5 }), nil)
end)

api.case("nearest agrees with find when several are as near", function()
	for _, offset in { vec(90, 0), vec(0, -90), vec(-90, 0), vec(0, 90) } do
		api.spawn("foe", offset.x, offset.y)
	end
	test.step()
	for _ = 1, 4 do
		local nearest = world.nearest({ at = api.MIDDLE })
		test.equal(nearest, world.find({ at = api.MIDDLE })[1])
		nearest:remove()
	end
end)

api.case("a query starts from self unless told, and finds what reaches in", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 100)
	local found
	api.as(hero:attach("charm"), function()
		found = { world.find({ radius = 91, side = "foes" }), world.find({ radius = 89, side = "foes" }) }
	end)
	test.equal(found, { { foe }, {} })
	foe.radius = 50
	test.equal(world.find({ of = hero, radius = 51 }), { hero, foe })
end)

api.case("each filter of a query holds", function()
	local hero, ally, foe, rock = api.player(), api.spawn("hero", 30), api.spawn("foe", 60), api.spawn("rock", 90)
	local bolt, coin = api.spawn("bolt"), api.spawn("coin")
	test.equal(world.find({ of = hero, side = "allies" }), { hero, ally })
	test.equal(world.find({ of = world.seats[1], side = "foes" }), { foe })
	test.equal({ world.find({ of = rock, side = "foes" }), world.find({ of = rock, side = "allies" }) }, { {}, {} })
	test.equal({ world.find({ tag = "wicked" }), world.find({ id = "rock" }) }, { { foe }, { rock } })
	test.equal(world.find({ of = hero, except = { hero, foe } }), { ally, rock })
	test.equal({ world.find({ layer = "shot" }), world.find({ layer = "pickup" }) }, { { bolt }, { coin } })
end)

api.case("except as a set leaves them out or is an error", function()
	local hero = api.spawn("hero")
	local succeeded, found = pcall(world.find, { except = { [hero] = true } })
	assert(not succeeded or #found == 0, "the option was ignored")
end)

api.case("a sector faces as its maker does unless told, and a line finds along its length", function()
	local hero, ahead, below = api.spawn("hero"), api.spawn("foe", 100), api.spawn("foe", 0, 100)
	test.equal(world.find({ of = hero, side = "foes", radius = 200, arc = 1 }), { ahead })
	test.equal(world.find({ of = hero, side = "foes", radius = 200, arc = 1, facing = vec(0, 1) }), { below })
	test.equal(world.find({ at = api.at(200, 14), to = api.at(0, 14), radius = 5 }), { ahead, hero })
end)

api.case("a sector with no radius reaches everywhere within its arc", function()
	local ahead = api.spawn("foe", 400)
	api.spawn("foe", -100)
	test.equal(world.find({ at = api.MIDDLE, facing = vec(1, 0), arc = 1 }), { ahead })
end)

api.case("a query with both an arc and a line is an error", function()
	api.raises("", function()
		world.find({ at = api.MIDDLE, to = api.at(100), radius = 50, arc = 1 })
	end)
end)

api.case("a query of something that has gone does not search the corner of the map", function()
	local hero = api.spawn("hero")
	world.spawn("foe", { at = vec(20, 20) })
	hero:remove()
	test.equal(world.find({ of = hero, radius = 50 }), {})
end)

api.case("queries leave out the dying, and count follows spawns and removals", function()
	local dying, gone, well = api.spawn("foe"), api.spawn("foe", 50), api.spawn("foe", 100)
	test.equal(world.count("foe"), 3)
	gone:remove()
	test.equal(world.count("foe"), 2)
	dying.hp = 0
	test.equal(world.find(), { well })
end)

api.case("count leaves out one who is not alive, so the last death is seen as the last", function()
	local left
	api.on(world.match, "any_died", function()
		left = world.count("foe")
	end)
	api.spawn("foe").hp = 0
	test.step()
	test.equal(left, 0)
end)

api.case("count of an attachment counts them or is an error", function()
	api.spawn("hero"):attach("charm")
	local succeeded, count = pcall(world.count, "charm")
	assert(not succeeded or count == 1, `it counted {count}`)
end)

api.case("sight is bounded by its range, by opaque tiles and by visibility", function()
	local hero, ally, foe = api.spawn("hero"), api.spawn("hero", 0, 100), api.spawn("foe", 160)
	local function seen()
		return { hero:sees(foe), #world.find({ of = hero, side = "foes", seen = true }) == 1 }
	end
	world.set_tile(api.at(80), "g")
	test.equal(seen(), { true, true })
	world.set_tile(api.at(80), "f")
	test.equal({ seen(), world.sees(hero.pos, foe.pos) }, { { false, false }, false })
	world.set_tile(api.at(80), " ")
	foe.visibility, ally.visibility = "allies", "allies"
	test.equal({ seen(), hero:sees(ally) }, { { false, false }, true })
	ally.visibility = "nobody"
	test.equal(hero:sees(ally), false)
	foe.visibility, hero.sight = "anyone", 100
	test.equal(hero:sees(foe), false)
end)

api.case("pressure points away from what is found, more strongly the nearer it is", function()
	local foe = api.spawn("foe", 80)
	local query = { at = api.MIDDLE, radius = 100 }
	local weak = world.pressure(query)
	foe.pos = api.at(20)
	local strong = world.pressure(query)
	assert(-1 <= strong.x and strong.x < weak.x and weak.x < 0 and strong.y == 0)
end)

api.case("repel shoves away, or with a negative distance towards, and counts", function()
	local right, below = api.spawn("foe", 50), api.spawn("hero", 0, 100)
	test.equal(world.repel({ at = api.MIDDLE, radius = 60 }, 25), 1)
	test.equal(world.repel({ at = api.MIDDLE, tag = "brave" }, -25), 1)
	test.step()
	test.near(right.pos, api.at(75), 0.01)
	test.near(below.pos, api.at(0, 75), 0.01)
end)

api.case("a ray meets solid tiles, and not those that are only opaque", function()
	world.set_tile(api.at(40), "f")
	test.equal(world.ray(api.MIDDLE, api.at(200)), nil)
	world.set_tile(api.at(80), "g")
	local wall = world.ray(api.MIDDLE, api.at(200), 10)
	test.near(wall.at, api.at(50), 0.1)
	test.near(wall.normal, vec(-1, 0))
end)

api.case("a route goes round a wall, until the wall is whole", function()
	local from, to = api.MIDDLE, api.at(160)
	test.near(world.route_length(from, to), 160)
	world.set_tile(api.at(80), "#")
	local route = world.route(from, to, 10)
	test.equal({ route[#route], #route > 1, world.route_length(from, to, 10) > 160 }, { to, true, true })
	test.equal(world.reachable(from, to), true)
	for y = 20, 980, 40 do
		world.set_tile(vec(580, y), "#")
	end
	test.equal({ world.reachable(from, to), world.route(from, to), world.route_length(from, to) }, { false })
	for _ = 1, 20 do
		assert(random.spot(from).x < 560)
	end
end)

api.case("free_spot is the place itself or a cell beside the wall, and flee leads away", function()
	world.set_tile(api.at(80), "#")
	test.equal(world.free_spot(api.at(3), 10), api.at(3))
	test.near(vector.magnitude(world.free_spot(api.at(80), 10) - api.at(80)), 40)
	local hero, foe = api.spawn("hero"), api.spawn("foe", -120)
	assert(vector.magnitude(world.flee(hero, { foe }, 300) - foe.pos) > 200)
	test.equal(world.flee(hero, { foe }, 40), nil)
end)

api.case("set_tile reads back, and moves aside the body that a wall covers", function()
	local hero = api.spawn("hero")
	world.set_tile(api.MIDDLE, "#")
	test.equal({ world.tile(api.MIDDLE), world.tile(hero.pos) }, { "#", " " })
	api.raises("legend", function()
		world.set_tile(api.MIDDLE, "?")
	end)
end)

api.case("set_tile lays nothing outside the map", function()
	world.set_tile(vec(-100, -100), "m")
	test.equal(world.tile(vec(0, 0)), " ")
end)
