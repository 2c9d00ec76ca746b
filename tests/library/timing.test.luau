-- Sequences, and timers that follow an edit.

local support = require("./support.test")

local scene = {
	defs = [[
		Prop(id: "performer", script: "@library/probes/performer.luau"),
		Prop(id: "metronome", script: "@library/probes/metronome.luau"),
	]],
}

local function perform(steps, loops)
	local heard, performer = support.listen(), world.spawn("scene:performer")
	performer:send("perform", { steps = steps, loops = loops })
	return heard, performer
end

test.case("sequence: steps come in turn, and are counted", scene, function()
	local heard = perform({ { call = "say", times = 3, wait = 0.5 }, { wait = 1 }, { call = "say" } })
	test.play(5)
	test.equal({ heard("step"), heard("step", "data") }, { { 0, 30, 60, 150 }, { 1, 2, 3, 1 } })
end)

for _, wait in { 0.004, 0.025, 0.04, 0.125 } do
	test.case(`sequence: waits of {wait} keep their rate`, scene, function()
		local heard = perform({ { call = "say", times = 7, wait = wait } }, true)
		test.play(5)
		local ticks = heard("step")
		test.near(#ticks, 5 / wait + 1, 1 + 0.5 / 60 / wait)
		for index, tick in ticks do
			test.near(tick, (index - 1) * wait * 60, 0.501)
		end
	end)
end

test.case("sequence: a step with no wait takes a tick", scene, function()
	local heard = perform({ { call = "say", times = 2 }, { wait = 1 } }, true)
	test.play(2)
	test.equal(heard("step"), { 0, 1, 62, 63 })
end)

test.case("sequence: a loop that never waits goes round once a tick", scene, function()
	local heard = perform({ { call = "say" }, { times = 0, wait = 5 } }, true)
	test.step(3)
	test.equal(heard("step"), { 0, 1, 2, 3 })
end)

test.case("sequence: a step is skipped at 0 times, and a fraction is rounded down", scene, function()
	local heard = perform({ { call = "say", times = 0, wait = 9 }, { call = "say", times = 2.5, wait = 1 } })
	test.play(12)
	test.equal(heard("step"), { 0, 60 })
end)

test.case("sequence: an empty one replaces the last, and does nothing", scene, function()
	local heard, performer = perform({ { call = "say", wait = 1 } }, true)
	performer:send("perform", { steps = {}, loops = true })
	test.play(3)
	test.equal(heard("step"), { 0 })
end)

test.case("sequence: a call that starts another, or removes its runner, ends it", scene, function()
	for _, wait in { 0, 0.001, 1 } do
		local other = { { call = "say", word = "other" } }
		local heard = perform({ { call = "switch", to = other, wait = wait }, { call = "say" } })
		perform({ { call = "leave", wait = wait }, { call = "say" } })
		test.play(2)
		test.equal({ #heard("other"), #heard("step") }, { 1, 0 })
	end
end)

test.case("timers: one that is kept follows its interval from the next beat", scene, function()
	local heard, metronome = support.listen(), world.spawn("scene:metronome", { set = { every = 1 } })
	test.play(1.5)
	metronome:set("every", 0.25)
	test.play(1)
	test.equal(heard("beat"), { 60, 120, 135, 150 })
end)
