local ground = require("./ground")
local centre, send = ground.centre, ground.send

local ISLANDS = { mode = "field", map = "islands" }
local WEST, EAST = centre(2, 3), centre(12, 2)
local ENTRY, EXIT = centre(4, 1), centre(10, 4)

local function reaches(body, goal, seconds)
	test.wait(function()
		return vector.magnitude(body.pos - goal) < 5
	end, seconds)
end

local function crossed()
	return world.match:get("crossed") or {}
end

local function change_gate(fields)
	local gate = world.links().gate
	for name, value in fields do
		gate[name] = value
	end
	world.set_link("gate", gate)
end

test.case("every question about routes knows of a link, and of its direction", ISLANDS, function()
	test.equal(world.route(WEST, EAST), { ENTRY, EXIT, EAST })
	local length = 4 * math.sqrt(2) * world.tile_size
	test.near(world.route_length(WEST, EAST), length)
	test.near(world.route_cost(WEST, EAST), length + world.tile_size)
	test.equal({ world.reachable(WEST, EAST), world.reachable(EAST, WEST) }, { true, false })
	test.equal(world.route(EAST, WEST), nil)
	assert(world.flee(centre(4, 2), { centre(1, 4) }).x > 320)
	test.wait(function()
		assert(random.spot(EAST).x > 320)
		return random.spot(WEST).x > 320
	end)
end)

for _, id in { "walker", "chaser" } do
	for _, radius in { 14, 30 } do
		test.case(`a {id} of radius {radius} takes a link`, ISLANDS, function()
			reaches(send(id, WEST, vec(480, 120), { radius = radius }), vec(480, 120), 2)
			test.equal(crossed(), { "gate" })
		end)
	end

	test.case(`a {id} is carried over the wall by a link that takes time`, ISLANDS, function()
		change_gate({ seconds = 1 })
		local body = send(id, WEST, EAST)
		test.wait(function()
			return world.tile(body.pos) == "#"
		end)
		reaches(body, EAST, 2)
		test.near(world.time, 2.4, 0.2)
		test.equal(crossed(), { "gate" })
	end)

	test.case(`a {id} takes a link only if it is cheaper, and walks over it otherwise`, { mode = "field" }, function()
		world.set_link("dear", { from = centre(6, 10), to = centre(30, 10), cost = 40 })
		world.set_link("away", { from = centre(8, 10), to = centre(1, 1) })
		local body = send(id, centre(4, 10), centre(32, 10))
		test.play(2)
		test.equal(crossed(), {})
		world.set_link("cheap", { from = centre(18, 12), to = centre(32, 11) })
		reaches(body, centre(32, 10), 3)
		test.equal(crossed(), { "cheap" })
	end)

	test.case(`a {id} does not take a link that has gone`, ISLANDS, function()
		local body = send(id, WEST, EAST)
		test.step(20)
		world.set_link("gate", nil)
		test.play(3)
		assert(body.pos.x < 240)
		test.equal(world.links(), {})
	end)
end

test.case("a link may be for one team or tag", ISLANDS, function()
	local walker, climber = world.spawn("walker", { at = WEST }), world.spawn("climber", { at = centre(2, 1) })
	change_gate({ only = "climber" })
	test.equal({ world.reachable(walker, EAST), world.reachable(climber, EAST) }, { false, true })
	change_gate({ only = "red" })
	walker.team = "red"
	test.equal({ world.reachable(walker, EAST), world.reachable(climber, EAST) }, { true, false })
end)

test.case("a ride goes on through a dash, and ends when its rider is put somewhere", ISLANDS, function()
	change_gate({ seconds = 2 })
	test.near(world.route_cost(ENTRY, EXIT), 240)
	local body = send("walker", ENTRY, EAST)
	test.play(0.5)
	body:dash(vec(-80, 0), 0.1)
	test.play(0.5)
	test.equal(world.tile(body.pos), "#")
	body:go_to(nil)
	body.pos = WEST
	test.play(1)
	test.equal(body.pos, WEST)
end)

test.case("a wall on either end shuts a link", ISLANDS, function()
	for _, place in { ENTRY, EXIT } do
		world.set_tile(place, "#")
		test.equal(world.reachable(WEST, EAST), false)
		world.set_tile(place, " ")
		test.equal(world.reachable(WEST, EAST), true)
	end
end)

test.case("a steered body takes a link as it steps on, and must step off before it can go back", ISLANDS, function()
	change_gate({ both_ways = true })
	local body = world.spawn("walker", { at = centre(2, 1) })
	world.seats[1].entity = body
	test.input({ movement = vec(1, 0) })
	reaches(body, EXIT, 1)
	test.play(0.5)
	test.equal(crossed(), { "gate" })
	test.input({ movement = vec(-1, 0) })
	reaches(body, ENTRY, 1)
	test.equal(crossed(), { "gate", "gate" })
end)

for _, shots in { true, false } do
	test.case(`a shot goes through a link if it lets shots through: {shots}`, ISLANDS, function()
		change_gate({ shots = shots })
		local bolt = world.spawn("bolt", { at = centre(1, 1), facing = vec(1, 0) })
		test.step(22)
		test.equal(bolt.alive, shots)
		if shots then
			test.equal(bolt.pos.y, EXIT.y)
			assert(bolt.pos.x > EXIT.x + 60)
		end
	end)
end

test.case("a link that can't be is refused by name", ISLANDS, function()
	for why, link in
		{
			["both `from` and `to`"] = { from = WEST },
			["`to` is outside the map"] = { from = WEST, to = vec(9999, 0) },
			["below 0"] = { from = WEST, to = EAST, cost = -1 },
			["from 0 to 600"] = { from = WEST, to = EAST, seconds = 601 },
			["both_ways"] = { from = WEST, to = EAST, bothways = true },
		}
	do
		local worked, message = pcall(world.set_link, "bad", link)
		assert(not worked and string.find(tostring(message), why, 1, true), tostring(message))
	end
	test.equal(world.links().bad, nil)
end)
