local support = require("./support.test")

local function piloted(every)
	return {
		defs = `Bot(id: "pilot", every: {every},` .. [[
			script: "@library/probes/pilot.luau",
			params: (
				level: "plain",
				levels: {"plain": (
					reaction: 0.5, memory: 3, hearing: 0, hesitation: 0, sloppiness: 0, haste: 0,
					linger: 0.1, rethink: 1, lead: 0, guess: 0, search: 80,
					caution: 200, fear: 1, swirl: 0, greed: 0, centring: 0,
				)},
				signs: (
					foe: "rival", hidden: "hidden", beacon: "beacon", running: "running", loud: "loud", carries: 1,
					silent: "silent", sweep: 0.2, margin: 50,
				),
			),
		),
		Ability(id: "zap", action: "library:use", range: 200, damage: 1, cooldown: 1,
			hint: (purpose: "attack", aim: "lead"), script: "@scripts/abilities/pulse.luau"),
		Enemy(id: "minion", team: "heroes", speed: 100, script: "@scripts/bots/minion.luau", params: (every: 0.25)),
	]],
	}
end

--- A hero with a seat of its own, which the bot fills.
local function pilot(plan)
	local seat = world.add_seat({ bot = "scene:pilot" })
	seat.entity = world.spawn("hero", { at = support.MIDDLE, set = { plan = plan } })
	return seat.entity, seat
end

local function apart(a, b)
	return vector.magnitude(a.pos - b.pos)
end

for _, every in { 0, 0.005, 0.04, 0.25 } do
	local scene = piloted(every)

	test.case(`it reacts in its time and chases up to a foe, thinking every {every}`, scene, function()
		local foe, hero = support.foe(200), pilot("chase")
		test.play(0.45)
		test.equal(hero.pos, support.MIDDLE)
		test.play(3)
		test.near(apart(hero, foe), 20, 8)
	end)

	test.case(`it uses an ability with no speed at each chance, thinking every {every}`, scene, function()
		local foe, hero = support.foe(100), pilot("attack")
		hero:attach("scene:zap")
		test.play(10.5)
		-- After its reaction, it sees each chance at the next think.
		test.near(support.lost(foe), 10 / (1 + every), 1)
	end)
end

for _, plan in { "flee", "kite" } do
	test.case(`it keeps off a foe by the plan {plan}`, piloted(0.1), function()
		local foe, hero = support.foe(40), pilot(plan)
		test.play(4)
		assert(apart(hero, foe) > 100)
	end)
end

test.case("a wanderer goes on to new places", piloted(0.1), function()
	local hero, stops = pilot("wander"), {}
	hero.speed = 1000
	for _ = 1, 1200 do
		test.step()
		if hero.travel == "arrived" and not table.find(stops, hero.pos) then
			table.insert(stops, hero.pos)
		end
	end
	assert(#stops >= 5)
end)

test.case("it forgets a foe who has died", piloted(0), function()
	local foe, hero = support.foe(300), pilot("chase")
	test.play(1.05)
	foe.hp = 0
	test.step(2)
	local at = hero.pos
	test.play(1)
	test.equal(hero.pos, at)
end)

test.case("it drops an ability that has gone, and takes up those of a new body at once", piloted(0), function()
	local foe, hero, seat = support.foe(100), pilot("attack")
	local zap = hero:attach("scene:zap")
	test.play(1)
	zap:remove()
	for _ = 1, 60 do
		test.step()
		assert(not seat:holds("use"))
	end
	seat.entity = world.spawn("hero", { at = support.MIDDLE, set = { plan = "attack" } })
	seat.entity:attach("scene:zap")
	test.play(0.2)
	test.equal(support.lost(foe), 2)
end)

test.case("a minion turns to the next foe when its own dies", piloted(0), function()
	local near, far = support.foe(100), support.foe(-300)
	local minion = world.spawn("scene:minion", { at = support.MIDDLE })
	test.equal(minion.target, near)
	near.hp = 0
	test.play(0.25)
	test.equal(minion.target, far)
end)
