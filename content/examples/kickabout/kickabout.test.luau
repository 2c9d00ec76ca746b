test.case("a ball run into the goal scores, and the lead at full time is a saved win", { mode = "match" }, function()
	for _, seat in world.seats do
		test.input({}, seat)
	end
	local player, ball = world.seats[1].entity, world.nearest({ layer = "shot", id = "ball" })
	ball.pos, player.pos = vec(800, 280), vec(740, 280)
	test.input({ movement = vec(1, 0) })
	test.wait(function()
		return not ball.alive
	end)
	test.input({})
	test.play(2)
	test.equal(world.nearest({ layer = "shot", id = "ball" }).pos, world.size / 2)
	test.play(120)
	test.equal(
		{ world.outcome, world.metric("goals_blue"), world.metric("goals_red"), world.saved("wins") },
		{ "blue", 1, 0, 1 }
	)
end)

test.case("bots score at both ends", { mode = "match", bot = true, set = { "kickabout:minutes.default=5" } }, function()
	test.play(300)
	assert(world.outcome and world.metric("goals_blue") > 0 and world.metric("goals_red") > 0)
end)
