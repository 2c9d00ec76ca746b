-- What a bot can read and set.

local api = require("./support.test")

local function add_bot(id: string?): (Seat, Entity)
	local seat, foe = world.add_seat({ bot = id or "puppet" }), api.spawn("foe")
	seat.entity = foe
	return seat, foe
end

-- Has the match put these options to `seat`, and returns the list of the answers that it gets.
local function offer(seat: Seat, ...: { any }): { any }
	local offers, taken = { ... }, {}
	api.on(world.match, "chosen", function(_, _, option)
		table.insert(taken, option)
	end)
	api.as(world.match, function()
		for _, fields in offers do
			seat:offer("chosen", fields)
		end
	end)
	return taken
end

api.case("a bot starts once, has its params and state, and thinks every tick", function()
	add_bot()
	test.step(4)
	local results = api.as_bot({ { get = "self.state" }, { get = "self.params.mood" } })
	test.equal(results, { { value = { starts = 1, thoughts = 5 } }, { value = "calm" } })
end)

api.case("a bot thinks at its every", [[Bot(id: "slow", like: "api:puppet", every: 0.25)]], function()
	add_bot("scene:slow")
	local reports = api.calls(world.match, "any_order")
	world.match:set("bot steps", {})
	test.play(1)
	test.equal(#reports, 4)
end)

for _, name in { "movement", "destination", "aim" } do
	api.case(`a bot's {name} reads back at once, and stands`, function()
		local seat = add_bot()
		local results = api.as_bot({ { set = `self.{name}`, to = vec(0, 1) }, { get = `self.{name}` } })
		test.step(3)
		test.equal({ results[2].value, seat[name] }, { vec(0, 1), vec(0, 1) })
	end)
end

for _, name in { "destination", "aim" } do
	api.case(`a bot's {name} reads as nil as soon as it is cleared`, function()
		local seat = add_bot()
		api.as_bot({ { set = `self.{name}`, to = api.at(100) } })
		test.equal(api.as_bot({ { set = `self.{name}` }, { get = `self.{name}` } }), { {}, {} })
		test.equal(seat[name], nil)
	end)
end

api.case("a bot's hold reads back at once", function()
	add_bot()
	local holds = { call = "self:holds", with = { "fire" } }
	test.equal(api.as_bot({ { call = "self:hold", with = { "fire", true } }, holds })[2].value, true)
	test.equal(api.as_bot({ { call = "self:hold", with = { "fire", false } }, holds })[2].value, false)
end)

api.case("a bot's input walks its body and presses its abilities", function()
	local _, foe = add_bot()
	local journal = api.journal({ spell = foe:attach("spell") }, { "press", "release" })
	api.as_bot({ { set = "self.movement", to = vec(1, 0) }, { call = "self:hold", with = { "fire", true } } })
	test.step(8)
	api.as_bot({ { call = "self:hold", with = { "fire", false } } })
	test.near(foe.pos, api.at(10), 0.01)
	test.equal(journal, { "spell press", "spell release" })
end)

api.case("a bot's input of the wrong type is an error", function()
	local _, foe = add_bot()
	local steps = {
		{ set = "self.movement" },
		{ set = "self.destination", to = foe },
		{ set = "self.aim", to = 1 },
		{ call = "self:hold", with = { "gun", true } },
		{ call = "self:hold", with = { "fire" } },
	}
	for at, result in api.as_bot(steps) do
		assert(result.error, `step {at} was let through`)
	end
end)

api.case("a bot reads the world and what was set, and changes nothing", function()
	local _, foe = add_bot()
	foe:set("rank", 2)
	test.equal(api.as_bot({ { call = "self.entity:get", with = { "rank" } } }), { { value = 2 } })
	local results = api.as_bot({
		{ set = "self.entity.hp", to = 1 },
		{ set = "self.entity.speed", to = 1 },
		{ set = "self.entity" },
		{ call = "self.entity:remove" },
		{ call = "self.entity:set", with = { "rank", 3 } },
		{ call = "self:save", with = { "coins", 3 } },
		{ call = "world.spawn", with = { "hero" } },
		{ call = "world.signal", with = { "dawn" } },
		{ call = "world.finish", with = { "win" } },
	})
	for at, result in results do
		assert(string.find(result.error or "", "can't change the world"), `step {at} was let through`)
	end
end)

api.case("a bot answers the pending offer, or one by its number", function()
	local taken = offer(add_bot(), { options = { "a", "b" } }, { options = { "c", "d" } })
	api.as_bot({ { call = "self:answer", with = { 1, 2 } } })
	api.as_bot({ { call = "self:answer", with = { 2 } } })
	test.equal(taken, { "c", "b" })
end)

api.case("a bot that leaves a pause unanswered takes the first option, and leaves other offers", function()
	local taken = offer(add_bot(), { options = { "a" } }, { options = { "b", "c" }, pauses = true })
	test.step(3)
	test.equal(taken, { "b" })
end)

api.case("a bot gives its last answer, and the other offer stands", function()
	local taken = offer(add_bot(), { options = { "a" } }, { options = { "b" } })
	api.as_bot({ { call = "self:answer", with = { 1, 1 } }, { call = "self:answer", with = { 1, 2 } } })
	test.step(2)
	test.equal({ taken, #world.seats[2].offers }, { { "b" }, 1 })
end)

for _, option in { 0, 3 } do
	api.case(`a bot's answer of {option} to two options is an error`, function()
		offer(add_bot(), { options = { "a", "b" } })
		assert(api.as_bot({ { call = "self:answer", with = { option } } })[1].error, "the answer was ignored")
	end)
end

api.case("a bot can send 16 orders in a think", function()
	add_bot()
	local orders, steps = api.calls(world.match, "any_order"), {}
	-- The bot's report is its sixteenth order.
	for at = 1, 15 do
		steps[at] = { call = "self:order", with = { "api:count", at } }
	end
	api.as_bot(steps)
	test.equal(#orders, 16)
end)

api.case("what the rules write to a bot's state reaches the bot or is an error", function()
	local seat = add_bot()
	local was_written = pcall(function()
		seat.state.post = 3
	end)
	assert(not was_written or api.as_bot({ { get = "self.state.post" } })[1].value == 3, "the write was ignored")
end)
