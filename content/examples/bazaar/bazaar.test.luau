test.case("the shop opens after a wave, and charges its prices", { mode = "bazaar" }, function()
	local seat = world.seats[1]
	seat.entity.damage_taken = 0
	test.play(20.1)
	world.set_metric("coins", 15)
	local ware = seat.pending.options[1]
	test.answer(1)
	test.equal(world.metric("coins"), 15 - ware.price)
	test.equal(seat.entity:attachment(ware.weapon).level, ware.level)

	local too_dear = seat.pending.options[1]
	test.answer(1)
	local owned = seat.entity:attachment(too_dear.weapon)
	test.equal(if owned then owned.level else 0, too_dear.level - 1)
	test.equal({ world.metric("coins"), world.metric("wave") }, { 15 - ware.price, 2 })
	test.equal(seat.pending, nil)
end)

test.case("a bot that can't be hurt shops its way through twenty waves", { mode = "bazaar", bot = true }, function()
	local hero = world.seats[1].entity
	hero.damage_taken = 0
	test.wait(function()
		return world.outcome
	end, 450)
	test.equal({ world.outcome, world.time, world.metric("wave") }, { "win", 400, 20 })
	assert(#hero:attachments("weapon") > 1)
end)

test.case("the shop shows and answers its own offer, behind an older one of another kind", {
	mode = "bazaar",
	defs = [[Patch(id: "bazaar:bazaar", behaviours: {"cards": (
		script: "@night/classic/levels.luau",
		params: (cost: 1, growth: 100, pool: "classic_weapon", heal: 1),
	)})]],
}, function()
	local seat = world.seats[1]
	world.signal("xp", { to = seat.entity, amount = 1 })
	world.signal("interval")
	test.press("Next wave")
	test.equal({ #seat.offers, seat.pending.kind }, { 1, "level_up" })
end)
