local ground = require("./ground")
local centre, fill, send = ground.centre, ground.fill, ground.send

local FIELD = { mode = "field" }

-- Plays until the body is at `goal`, and returns how many tiles of each sort it walked.
local function walk(body, goal)
	local walked = { [" "] = 0, f = 0, m = 0, r = 0 }
	local was = body.pos
	test.wait(function()
		walked[world.tile(body.pos)] += vector.magnitude(body.pos - was) / world.tile_size
		was = body.pos
		return vector.magnitude(body.pos - goal) < 5
	end, 30)
	return walked
end

for _, id in { "walker", "chaser" } do
	test.case(`a {id} wades the ditch that it must, and still goes round the fire`, FIELD, function()
		fill("f", 10, 8, 29, 12)
		fill("m", 34, 0, 34, 19)
		local walked = walk(send(id, centre(2, 10), centre(38, 10)), centre(38, 10))
		test.equal(walked.f, 0)
		test.near(walked.m, 1, 0.15)
		assert(walked[" "] < 38)
	end)

	test.case(`a {id} crosses a band of fire where it is thinnest`, FIELD, function()
		fill("f", 18, 0, 22, 19)
		fill(" ", 19, 15, 22, 15)
		test.near(walk(send(id, centre(5, 5), centre(35, 5)), centre(35, 5)).f, 1, 0.15)
	end)

	test.case(`a {id} goes out of its way for a road`, FIELD, function()
		fill("r", 0, 6, 39, 6)
		assert(walk(send(id, centre(2, 10), centre(38, 10)), centre(38, 10)).r > 25)
		assert(world.time < 5)
	end)

	test.case(`a {id} turns aside from a fire that is lit ahead of it`, FIELD, function()
		local body = send(id, centre(2, 10), centre(38, 10))
		test.play(1)
		fill("f", 20, 7, 24, 13)
		test.equal(walk(body, centre(38, 10)).f, 0)
	end)
end

test.case("a route has a length and a cost", FIELD, function()
	fill("m", 10, 0, 12, 19)
	test.near(world.route_length(centre(5, 5), centre(15, 5)), 400)
	test.near(world.route_cost(centre(5, 5), centre(15, 5)), 520)
end)

test.case("a runner does not flee into fire", FIELD, function()
	fill("f", 14, 0, 39, 19)
	test.equal(world.tile(world.flee(centre(10, 10), { centre(6, 10) })), " ")
end)
