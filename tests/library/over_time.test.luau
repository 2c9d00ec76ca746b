local support = require("./support.test")

local function status(params, fields, id)
	local script = 'script: "@scripts/statuses/over_time.luau"'
	return `Status(id: "{id or "dose"}", {script}, params: ({params}), {fields or ""}),`
end

test.case("the total is the rate times the time, whatever the beat", {
	defs = status("every: 0.025, hurts: 10", "duration: 10", "a")
		.. status("every: 0.004, hurts: 10", "duration: 10", "b")
		.. status("every: 3, hurts: 10", "duration: 10", "c")
		.. status("every: 60, hurts: 10", "duration: 10", "d")
		.. status("every: 0, hurts: 10", "duration: 10", "e"),
}, function()
	for _, id in { "a", "b", "c", "d", "e" } do
		local foe = support.foe()
		foe:attach(`scene:{id}`)
		test.play(11)
		test.near(support.lost(foe), 100, 1e-9)
	end
end)

test.case("it hurts in whole beats", { defs = status("every: 1, hurts: 10", "duration: 2.5") }, function()
	local foe = support.foe()
	foe:attach("scene:dose")
	for _, lost in { 0, 10, 10, 20, 20, 25, 25 } do
		test.play(0.5)
		test.equal(support.lost(foe), lost)
	end
end)

for _, every in { 0.01, 0.7, 1 } do
	test.case(`one that a shot gives deals the same total, beating every {every}`, {
		defs = status(`every: {every}, hurts: 60`, "duration: 2")
			.. 'Shot(id: "dart", team: "heroes", applies: {"dose": (id: "dose")})',
	}, function()
		local foe = support.foe()
		world.spawn("scene:dart", { at = foe.pos })
		test.play(3)
		test.near(support.lost(foe), 120, 1e-9)
	end)
end

for _, duration in { 0.01, 0.125, 1.007, 1.01 } do
	test.case(`a duration of {duration} counts in full, though it ends on a whole tick`, {
		defs = status("every: 0.01, hurts: 60", `duration: {duration}`)
			.. 'Shot(id: "dart", team: "heroes", applies: {"dose": (id: "dose")})',
	}, function()
		local given, shot = support.foe(), support.foe(100)
		given:attach("scene:dose")
		world.spawn("scene:dart", { at = shot.pos })
		test.play(2)
		test.near(support.lost(given), 60 * duration, 1e-9)
		test.near(support.lost(shot), 60 * duration, 1e-9)
	end)
end

for _, taken in { 0.1, 0.5, 1, 3 } do
	test.case(`it kills on time at a damage_taken of {taken}`, { defs = status("every: 0.1, hurts: 7") }, function()
		local foe = support.foe(0, 0, { hp = 7 * taken * 3, damage_taken = taken })
		foe:attach("scene:dose")
		test.step(179)
		assert(foe.alive)
		test.step()
		assert(not foe.alive)
	end)

	test.case(`it stops at what it spares at a damage_taken of {taken}`, {
		defs = status("every: 1, hurts: 100, spares: 1"),
	}, function()
		local foe = support.foe(0, 0, { hp = 150 * taken + 1, damage_taken = taken })
		foe:attach("scene:dose")
		test.play(2)
		test.near(foe.hp, 1, 1e-9)
		test.play(5)
		test.near(foe.hp, 1, 1e-9)
	end)
end

test.case("a dose that is just enough on paper kills, late in a match too", {
	defs = status("every: 0.07, hurts: 7.3"),
}, function()
	test.play(600)
	local foes = {}
	for hundredths = 1, 200 do
		foes[hundredths] = support.foe(0, 0, { hp = 73 * hundredths / 1000 })
		foes[hundredths]:attach("scene:dose", { duration = hundredths / 100 })
	end
	test.play(3)
	for _, foe in foes do
		assert(not foe.alive, `{foe.hp} of {foe.max_hp} is left`)
	end
end)

test.case("it takes nothing at a damage_taken of 0", { defs = status("every: 1, hurts: 9, spares: 5") }, function()
	for _, hp in { 100, 5, 2 } do
		local foe = support.foe(0, 0, { hp = hp, damage_taken = 0 })
		foe:attach("scene:dose")
		test.play(2)
		test.equal(foe.hp, hp)
	end
end)

test.case("a handler that raises its hits takes no more than it spares", {
	defs = status("every: 1, hurts: 10, spares: 1"),
}, function()
	local foe = support.foe(0, 0, { hp = 50 })
	foe:attach("exposed")
	foe:attach("scene:dose")
	test.play(5)
	test.equal({ foe.alive, foe.hp }, { true, 1 })
end)

test.case("it neither hurts nor heals one who is under what it spares", {
	defs = status("every: 1, hurts: 10, spares: 30"),
}, function()
	local foe = support.foe()
	foe.hp = 20
	foe:attach("scene:dose")
	test.play(3)
	test.equal(foe.hp, 20)
end)

test.case("refused beats are not owed later", { defs = status("every: 1, hurts: 10", "duration: 4") }, function()
	local foe = support.foe()
	foe:attach("parrying", { duration = 2.5 })
	foe:attach("scene:dose")
	test.play(5)
	test.equal(support.lost(foe), 20)
end)

for stacking, total in { Separate = 40, Refresh = 25, Level = 45, Time = 40 } do
	test.case(`given again between beats under {stacking}`, {
		defs = status("every: 1, hurts: 10", `duration: 2, stacking: {stacking}`),
	}, function()
		local foe = support.foe()
		foe:attach("scene:dose")
		test.play(0.5)
		foe:attach("scene:dose")
		test.play(5)
		test.equal(support.lost(foe), total)
	end)
end

test.case("one that is removed deals nothing more", { defs = status("every: 1, hurts: 10") }, function()
	local foe = support.foe()
	local dose = foe:attach("scene:dose")
	test.play(1.5)
	dose:remove()
	test.play(2)
	test.equal(support.lost(foe), 10)
end)

test.case("being cured does not hurt", {
	defs = status("every: 1, hurts: 10", 'tags: ["ailment"]')
		.. 'Status(id: "cure", resists: ["ailment"], script: "@scripts/statuses/cure.luau")',
}, function()
	local foe = support.foe()
	foe:attach("scene:dose")
	test.play(1.5)
	foe:attach("scene:cure")
	test.play(2)
	test.equal(support.lost(foe), 10)
end)

test.case("its last part beat can kill, to its giver's credit", {
	defs = status("every: 1, hurts: 10", "duration: 0.5"),
}, function()
	local foe = support.foe(0, 0, { hp = 5 })
	foe:attach("scene:dose", { by = support.hero() })
	test.play(1)
	test.equal({ foe.alive, world.tally("scene:dose") }, { false, { damage = 5, kills = 1 } })
end)

test.case("it goes on when its giver has died", { defs = status("every: 1, hurts: 10", "duration: 3") }, function()
	local foe, hero = support.foe(), support.hero()
	foe:attach("scene:dose", { by = hero })
	hero.hp = 0
	test.play(4)
	test.equal(support.lost(foe), 30)
end)

test.case("healing reports what it gave, and stops at full health", {
	defs = status("every: 1, heals: 4", "duration: 2.5"),
}, function()
	local heard, hero, foe = support.listen(), support.hero(), support.foe()
	foe.hp = 991
	foe:attach("scene:dose", { by = hero })
	test.play(3)
	local expected = {}
	for index, amount in { 4, 4, 1 } do
		expected[index] = { by = hero, to = foe, amount = amount }
	end
	test.equal(heard("healed", "data"), expected)
end)

test.case("healing does not raise the dead", { defs = status("every: 1, heals: 100") }, function()
	local heard, foe = support.listen(), support.foe()
	foe:attach("scene:dose")
	test.play(0.5)
	foe:hurt(1000)
	test.play(1)
	test.equal({ foe.alive, heard("healed") }, { false, {} })
end)

test.case("a rate of 0 for healing does not hide its damage", {
	defs = status("every: 1, heals: 0, hurts: 5", "duration: 2"),
}, function()
	local foe = support.foe()
	foe:attach("scene:dose")
	test.play(3)
	test.equal(support.lost(foe), 10)
end)

test.case("one from an older release, with no state, beats on", { defs = status("every: 1, hurts: 10") }, function()
	local foe = support.foe()
	local dose = foe:attach("scene:dose")
	test.play(0.5)
	table.clear(dose.state)
	test.play(2.5)
	test.equal(support.lost(foe), 30)
end)

--- The sum, over every tick, of the levels that are carried. It follows the rules of stacking on paper.
local function level_ticks(stacking, gifts)
	local total, carried = 0, {}
	for tick = 0, 1200 do
		for _, gift in gifts do
			local old = carried[1]
			if gift.tick ~= tick then
				continue
			elseif stacking == "Separate" or not old or old.left == 0 then
				table.insert(carried, 1, { level = gift.level, left = gift.ticks })
			else
				old.level = if stacking == "Level" then old.level + gift.level else math.max(old.level, gift.level)
				old.left = if stacking == "Time" then old.left + gift.ticks else math.max(old.left, gift.ticks)
			end
		end
		for _, one in carried do
			if one.left > 0 then
				total += one.level
				one.left -= 1
			end
		end
	end
	return total
end

for seed = 1, 4 do
	local dice, trials, defs = support.dice(seed * 7919), {}, ""
	for index = 1, 50 do
		local trial = {
			stacking = dice.pick({ "Separate", "Refresh", "Level", "Time" }),
			effect = dice.pick({ "hurts", "heals" }),
			rate = dice.integer(1, 999) / 10,
			taken = dice.pick({ 0, 0.5, 1, 3 }),
			gifts = {},
		}
		-- Each is given on an even tick for an odd number, so none comes on the very tick that another runs out.
		for number = 1, dice.integer(1, 4) do
			local ticks = dice.integer(0, 100) * 2 + if trial.stacking == "Time" and number > 1 then 2 else 1
			local tick = if number == 1 then 0 else dice.integer(0, 150) * 2
			trial.gifts[number] = { tick = tick, ticks = ticks, level = dice.integer(1, 3) }
		end
		local every = dice.integer(1, 300) / dice.pick({ 100, 1000, 10000 })
		trials[index] = trial
		defs ..= status(`every: {every}, {trial.effect}: {trial.rate}`, `stacking: {trial.stacking}`, `dose_{index}`)
	end

	test.case(`random doses add up as on paper, seed {seed}`, { defs = defs }, function()
		local bodies = {}
		for index, trial in trials do
			bodies[index] = support.foe(0, 0, { hp = 1e6, damage_taken = trial.taken })
			bodies[index].hp = 5e5
		end
		for tick = 0, 300 do
			for index, trial in trials do
				for _, gift in trial.gifts do
					if gift.tick == tick then
						bodies[index]:attach(`scene:dose_{index}`, { level = gift.level, duration = gift.ticks / 60 })
					end
				end
			end
			test.step()
		end
		test.step(900)
		for index, trial in trials do
			local total = trial.rate * level_ticks(trial.stacking, trial.gifts) / 60
			test.near(bodies[index].hp - 5e5, if trial.effect == "heals" then total else -total * trial.taken, 1e-6)
		end
	end)
end
