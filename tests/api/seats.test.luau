-- Seats, offers and orders, as the rules see them.

local api = require("./support.test")

-- Has the match put an offer to the first seat, and returns whether it did.
local function offer(fields: any): boolean
	local was_made
	api.as(world.match, function()
		was_made = world.seats[1]:offer("chosen", fields)
	end)
	return was_made
end

api.case("seats have what their setup gave them", {
	seats = { { name = "Ann", character = "hero", saved = { coins = 3 } }, { name = "Bo" } },
}, function()
	local ann, bo = world.seats[1], world.seats[2]
	test.equal({ ann.name, ann.character, ann:saved("coins"), ann.bot }, { "Ann", "api:hero", 3 })
	bo:save("coins", 8)
	test.equal({ bo.name, bo:saved("coins"), world.saved("coins") }, { "Bo", 8, 3 })
end)

api.case("add_seat takes a bot and a character", function()
	local seat = world.add_seat({ bot = "puppet", character = "foe" })
	test.equal({ seat.bot, seat.character, world.seats[2] }, { "api:puppet", "api:foe", seat })
	api.raises("Bot", function()
		world.add_seat({ bot = "hero" })
	end)
end)

api.case("add_seat refuses a character that is not an entity", function()
	api.raises("gun", function()
		world.add_seat({ character = "gun" })
	end)
end)

api.case("a seat and its entity name each other, and an entity has one seat", function()
	local first, second = world.seats[1], world.add_seat()
	local hero, foe = api.player(), api.spawn("foe", 100)
	test.equal({ first.entity, hero.seat }, { hero, first })
	first.entity = foe
	test.equal({ foe.seat, hero.seat }, { first })
	second.entity = foe
	test.equal({ foe.seat, first.entity }, { second })
end)

api.case("the rules read a seat's input, and can't set it", function()
	local seat = world.seats[1]
	test.input({ movement = vec(0, 1), aim = vec(1, 2), destination = vec(3, 4), hold = { "fire" } })
	test.step()
	test.equal({ seat.movement, seat.aim, seat.destination }, { vec(0, 1), vec(1, 2), vec(3, 4) })
	test.equal({ seat:holds("fire"), seat:pressed("fire"), seat:holds("guard") }, { true, true, false })
	test.step()
	test.equal({ seat:holds("fire"), seat:pressed("fire") }, { true, false })
	for _, name in { "movement", "aim", "destination" } do
		api.raises("bot", function()
			seat[name] = vec(1, 0)
		end)
	end
	api.raises("bot", function()
		seat:hold("fire", true)
	end)
end)

api.case("an answer calls the named function with the seat and the option, and uses the offer up", function()
	local seat, answers = world.seats[1], api.calls(world.match, "chosen")
	test.equal(offer({ options = { "a", { b = 1 } }, kind = "prize" }), true)
	test.equal(seat.pending, { kind = "prize", options = { "a", { b = 1 } }, number = 1, pauses = false })
	test.answer(2)
	test.equal({ answers, seat.offers, seat.pending }, { { { seat, { b = 1 } } }, {} })
end)

api.case("offers stand side by side, and the one that pauses is pending", function()
	local seat, answers = world.seats[1], api.calls(world.match, "chosen")
	offer({ options = { "shop" } })
	offer({ options = { "level" }, pauses = true })
	test.equal({ #seat.offers, seat.offers[1].number, seat.pending.number }, { 2, 1, 2 })
	test.answer(1, seat, 1)
	test.equal({ answers[1][2], world.tick }, { "shop", 0 })
	test.answer(1)
	test.equal({ answers[2][2], world.tick }, { "level", 1 })
end)

api.case("a pause stops time and think, but orders are heard, after answers", function()
	local journal = api.journal({ match = world.match }, { "think", "any_order" })
	local orders = api.calls(world.match, "any_order")
	offer({ options = { 1 }, pauses = true })
	test.step(3)
	test.order("api:buy", { at = vec(1, 2) })
	test.equal({ world.time, journal }, { 0, { "match any_order" } })
	test.equal(orders, { { world.seats[1], "api:buy", { at = vec(1, 2) } } })
end)

api.case("withdraw takes back the offers of one kind, and ends their pause", function()
	local seat = world.seats[1]
	offer({ options = { 1 }, kind = "level", pauses = true })
	offer({ options = { 1 }, kind = "shop" })
	offer({ options = { 1 }, kind = "level" })
	seat:withdraw("level")
	test.step()
	test.equal({ #seat.offers, seat.pending.kind, world.tick }, { 1, "shop", 1 })
end)

api.case("an offer whose maker has gone is withdrawn or still answered", function()
	local seat, shrine = world.seats[1], api.spawn("hero")
	local answers = api.calls(shrine, "chosen")
	api.as(shrine, function(self)
		seat:offer("chosen", { options = { 1 }, pauses = true })
		self:remove()
	end)
	if seat.pending then
		test.answer(1)
		test.equal(#answers, 1)
	end
end)

api.case("each before_offer sees the options as the last left them", function()
	api.on(world.match, "before_offer", function(_, _, made)
		table.insert(made.options, "added")
	end)
	api.on(api.spawn("hero"), "before_offer", function(_, seat, made)
		made.options = { made.options[2], made.kind, seat }
	end)
	offer({ options = { "first" }, kind = "prize" })
	test.equal(world.seats[1].pending.options, { "added", "prize", world.seats[1] })
end)

api.case("an offer that is refused, or left with no options, is not made", function()
	api.on(world.match, "before_offer", function(_, _, made)
		table.remove(made.options)
		return made.kind ~= "refused"
	end)
	test.equal({ offer({ options = { 1, 2 }, kind = "refused" }), offer({ options = { 1 } }) }, { false, false })
	test.equal(world.seats[1].offers, {})
end)

for field, value in { pauses = false, kind = "other" } :: { [string]: any } do
	api.case(`a write to offer.{field} in before_offer takes effect or is an error`, function()
		local was_written
		api.on(world.match, "before_offer", function(_, _, made)
			was_written = pcall(function()
				made[field] = value
			end)
		end)
		offer({ options = { 1 }, kind = "prize", pauses = true })
		assert(not was_written or world.seats[1].pending[field] == value, "the write was ignored")
	end)
end

api.case("an option that before_offer sets to nil does not take those after it along", function()
	api.on(world.match, "before_offer", function(_, _, made)
		pcall(function()
			made.options[2] = nil
		end)
	end)
	offer({ options = { "a", "b", "c" } })
	assert(table.find(world.seats[1].pending.options, "c"), "the last option was lost")
end)

api.case("options by name are offered or are an error", function()
	local succeeded, was_made
	api.as(world.match, function()
		local seat = world.seats[1]
		succeeded, was_made = pcall(seat.offer, seat, "chosen", { options = { sword = 1, shield = 2 } })
	end)
	assert(not succeeded or was_made, "the options were ignored")
end)

api.case("a write to an offer that has been made takes effect or is an error", function()
	local seat = world.seats[1]
	offer({ options = { 1 }, pauses = true })
	api.heeds(function()
		seat.pending.pauses = false
	end, function()
		return not seat.pending.pauses
	end)
end)
