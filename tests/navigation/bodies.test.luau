local ground = require("./ground")
local centre, wall, send = ground.centre, ground.wall, ground.send

local FIELD = { mode = "field" }

local function arrives(body, seconds)
	test.wait(function()
		return body.travel == "arrived"
	end, seconds)
end

for _, mass in { 1, 3, 100 } do
	for _, radius in { 10, 16, 20 } do
		test.case(`an idler of mass {mass} and radius {radius} is moved out of the only door`, FIELD, function()
			wall({ 10 })
			world.spawn("walker", { at = centre(20, 10), stats = { mass = mass, radius = radius } })
			arrives(send("walker", centre(15, 11), centre(25, 11), { radius = 16 }), 6)
		end)
	end
end

test.case("a boulder in a door is left where it is, and a whole group takes the other door", FIELD, function()
	wall({ 4, 16 })
	local boulder = world.spawn("boulder", { at = centre(20, 4) })
	local group = {}
	for row = 1, 12 do
		table.insert(group, send("walker", centre(12, row), centre(28, row)))
	end
	for _, body in group do
		arrives(body, 20)
		assert(body.pos.x > 1000)
	end
	test.near(boulder.pos, centre(20, 4), 0.5)
end)

test.case("a row of boulders is walked round", FIELD, function()
	for row = 0, 16 do
		world.spawn("boulder", { at = centre(20, row) })
	end
	local body = send("walker", centre(15, 3), centre(25, 3))
	arrives(body, 12)
	test.near(body.pos, centre(25, 3), 4)
end)

test.case("a heavy foe holds a door", FIELD, function()
	wall({ 10 })
	local guard = world.spawn("walker", { at = centre(20, 10), team = "red", stats = { mass = 100000, radius = 18 } })
	local raider = world.spawn("walker", { at = centre(15, 10), team = "blue" })
	raider:go_to(centre(25, 10))
	test.play(10)
	assert(raider.pos.x < guard.pos.x)
	test.near(guard.pos, centre(20, 10), 2)
end)

test.case("a heavy crate holds a door", FIELD, function()
	wall({ 10 })
	local crate = world.spawn("boulder", { at = centre(20, 10), stats = { mass = 400 } })
	local body = send("walker", centre(15, 10), centre(25, 10))
	test.play(10)
	assert(body.pos.x < crate.pos.x and crate.pos.x < centre(20, 10).x + 20)
end)

test.case("a walker that was sent into a wall goes on as the wall is dug away", FIELD, function()
	ground.fill("#", 20, 5, 30, 15)
	local body = send("walker", centre(15, 10), centre(24, 10))
	for column = 20, 24 do
		test.play(2)
		world.set_tile(centre(column, 10), " ")
	end
	test.play(2)
	test.near(body.pos, centre(24, 10), 4)
end)

test.case("two neighbours that are told to swap places do", FIELD, function()
	local one, other = send("walker", centre(5, 5), centre(6, 5)), send("walker", centre(6, 5), centre(5, 5))
	test.play(3)
	test.near(one.pos, centre(6, 5), 4)
	test.near(other.pos, centre(5, 5), 4)
end)

test.case("two that meet in a corridor pass without going through each other", FIELD, function()
	ground.fill("#", 12, 0, 28, 19)
	ground.fill(" ", 12, 10, 28, 10)
	local one, other = send("walker", centre(13, 10), centre(35, 10)), send("walker", centre(27, 10), centre(5, 10))
	test.wait(function()
		assert(vector.magnitude(one.pos - other.pos) > 20)
		return one.travel == "arrived" and other.travel == "arrived"
	end, 20)
end)

for _, radius in { 12, 19, 20, 40 } do
	test.case(`chasers of radius {radius} all get through a door that fits them`, FIELD, function()
		wall(if radius > 20 then { 9, 10 } else { 10 })
		world.spawn("bait", { at = centre(37, 10) })
		local crowd = {}
		for index = 1, 30 do
			local at = vec(random.number(100, 600), random.number(100, 700))
			crowd[index] = world.spawn("chaser", { at = at, stats = { radius = radius } })
		end
		for _, chaser in crowd do
			test.wait(function()
				return chaser.pos.x > 840
			end, 30)
		end
	end)
end
