-- Two people in one match.

local function shows(seat, words)
	return table.find(test.draw(seat), words) ~= nil
end

test.case("each person is paid their own score, and shown it", {
	mode = "hunt",
	seats = { { saved = { coins = 100 } }, { character = "skipper", saved = { coins = 7 } } },
	set = { "arena:results.params.delay=0" },
}, function()
	local first, second, bot = table.unpack(world.seats)
	world.signal("stunned", { by = second.entity, to = world.nearest({ of = bot, tag = "killer" }) })
	world.match:send("conclude", "survivors")
	test.equal({ first:saved("coins"), second:saved("coins"), bot:saved("coins") }, { 150, 61 })
	assert(shows(second, "+4") and not shows(first, "+4"))
end)

test.case("each person in the lobby dresses themselves", { mode = "lobby", seats = { {}, {} } }, function()
	test.order("arena:wear", "arena:chief")
	test.order("arena:wear", "arena:medic", world.seats[2])
	test.equal({ world.seats[1].entity.look, world.seats[2].entity.look }, { "arena:chief", "arena:medic" })
end)

test.case("either person can reset the practice room", { mode = "practice", seats = { {}, {} } }, function()
	local second = world.seats[2]
	second.entity.hp = 10
	test.press("Reset", second)
	test.equal(second.entity.hp, 100)
end)

test.case("bots fill only the places that people leave", {
	mode = "hunt",
	seats = { { character = "skipper" }, { character = "medic" }, { character = "parasite" } },
	options = { survivors = 4 },
}, function()
	test.equal({ #world.seats, world.count("parasite"), world.count("arena:medic") }, { 5, 1, 1 })
end)

test.case("a bot that is given an order plays on, and the screens are the first person's", {
	mode = "hunt",
	seats = { { bot = true }, {} },
}, function()
	local bot = world.seats[1]
	local start = bot.entity.pos
	test.order("arena:unknown", nil, bot)
	test.wait(function()
		return vector.magnitude(bot.entity.pos - start) > 100
	end, 20)
	test.equal(test.draw(), test.draw(world.seats[2]))
end)
