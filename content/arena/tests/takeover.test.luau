local scene = { mode = "hunt", options = { survivors = 3 }, set = { "arena:hunt.behaviours.perks.params.bots=0" } }

local function die()
	world.seats[1].entity.hp = 0
	test.step(3)
end

test.case("the dead take over the bot that they watch, and again, until none is left", scene, function()
	local seat = world.seats[1]
	test.play(4)
	for index = 2, 3 do
		local body = world.seats[index].entity
		die()
		test.press(`Take over {body.def.name.en}`)
		test.equal({ seat.entity, world.seats[index].entity, seat.pending }, { body })
		assert(not table.find(test.draw(), "SPECTATING"))
	end
	die()
	test.equal({ seat.pending, world.outcome, world.metric("takeovers") }, { nil, "killer", 2 })
end)

test.case("only living bots of one's own side are offered", scene, function()
	die()
	test.equal(world.seats[1].pending.options, { world.seats[2].entity, world.seats[3].entity })
	world.seats[2].entity.hp = 0
	test.step(3)
	test.equal(world.seats[1].pending.options, { world.seats[3].entity })
	test.equal(world.seats[2].pending, nil)
end)

test.case("a body that is taken over in mid sprint obeys its new seat", scene, function()
	local body = world.seats[2].entity
	test.input({ hold = { "sprint" } }, body.seat)
	die()
	assert(body:get("sprinting"))
	test.answer(1)
	test.equal({ body.seat, body:get("sprinting") }, { world.seats[1], false })
end)

test.case("time in a body that was taken over counts as time survived", scene, function()
	test.play(4)
	die()
	test.answer(1)
	test.play(5)
	world.match:send("conclude", "survivors")
	test.near(world.match:get("scores")[1].seconds, 6, 0.1)
end)
