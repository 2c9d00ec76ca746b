local function middle(column, row)
	return vec(column + 0.5, row + 0.5) * 40
end

local function fighter(team, at)
	local body = world.spawn("arena:skipper", { at = at, team = team })
	body:attach("arena:fighter")
	return body
end

test.case("the mill has the arena's own windows and pallets, turned to suit their walls", { map = "mill" }, function()
	local tiles = { middle(9, 4), middle(14, 6), middle(23, 5), middle(4, 8) }
	for index, at in tiles do
		tiles[index] = world.tile(at)
	end
	test.equal(tiles, { "w", "v", "p", "q" })
	fighter("survivors", middle(9, 3)):go_to(middle(9, 5))
	test.play(1.5)
	test.equal(world.metric("vaults"), 1)
end)

test.case("fire spreads, hurts, is walked round, burns walls down and leaves smoke", { map = "mill" }, function()
	local straw, wall = middle(24, 15), middle(29, 15)
	local bystander = fighter("survivors", straw)
	test.play(45.1)
	test.equal(world.tile(straw), "f")
	assert(world.route_length(middle(24, 13), middle(24, 17)) > 161)
	test.play(8.1)
	assert(bystander.hp < 100)
	test.equal({ world.tile(straw), world.sees(middle(24, 13), middle(24, 17)) }, { "s", false })
	test.wait(function()
		return world.tile(wall) == " "
	end, 60)
	assert(world.sees(middle(24, 13), middle(24, 17)))
end)

local repairs = { mode = "hunt", set = { "sawmill:checks.default=0.2" } }

--- Works until a check starts, and stops the needle where `when` says. Returns whether the Killer was told.
local function is_given_away(when)
	local worker = world.seats[1].entity
	test.input({}, world.nearest({ tag = "killer" }).seat)
	world.spawn("arena:objective", { at = worker.pos })
	test.input({ hold = { "arena:interact" } })
	local check = test.wait(function()
		return worker:get("check")
	end)
	test.input({})
	test.play(when(check) * check.seconds)
	test.input({ hold = { "steady" } })
	test.step()
	test.equal(worker:get("check"), nil)
	return worker:is("revealed")
end

test.case("a timing check that is met goes unheard", repairs, function()
	assert(not is_given_away(function(check)
		return (check.from + check.to) / 2
	end))
end)

test.case("a missed timing check alerts the Killer", repairs, function()
	assert(is_given_away(function(check)
		return check.from / 2
	end))
end)

test.case("bots play a match in the mill to its end", { mode = "hunt", bot = true }, function()
	test.wait(function()
		return world.outcome
	end, 600)
	assert(world.metric("objectives") > 0 and world.metric("fled") > 0)
end)
