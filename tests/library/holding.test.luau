-- The abilities that last for as long as their action is held: sprint and interact.

local support = require("./support.test")

local armed = support.armed

local STATS = [[
	Stat(id: "sprint_speed", default: 200), Stat(id: "stamina", default: 23),
	Stat(id: "stamina_drain", default: 10), Stat(id: "stamina_recovery", default: 5), Stat(id: "work_rate", default: 1),
	Status(id: "tireless", resists: ["tired"]), Status(id: "spent", tags: ["tired"], duration: 1.2),
	Prop(id: "chore", tags: ["chore"], script: "@library/probes/chore.luau"),
]]

local function sprint(every)
	return support.ability("sprint", "", `exhausted: Id("spent"), every: {every}`, STATS)
end

local function interact(cooldown, interrupt)
	return support.ability("interact", `range: 50, cooldown: {cooldown}`, `tag: "chore", {interrupt or ""}`, STATS)
end

--- Returns how far the hero goes.
local function run(hero, seconds)
	local from = hero.pos.x
	test.input({ movement = vec(1, 0), hold = { "use" } })
	test.play(seconds)
	return hero.pos.x - from
end

for _, every in { 0, 0.025, 0.1, 0.37, 1, 5 } do
	test.case(`sprint: it lasts as long as the stamina, updating every {every}`, sprint(every), function()
		local _, hero = armed()
		test.near(run(hero, 3.5), 2.3 * 200 + 1.2 * 100, 0.1)
		test.equal(hero:get("stamina"), 0)
		test.input({})
		test.play(2)
		support.tap()
		test.near(hero:get("stamina"), 10, 0.1)
		test.play(10)
		test.equal(hero:get("stamina"), 23)
	end)
end

test.case("sprint: one who resists exhaustion still needs stamina", sprint(0.1), function()
	local _, hero = armed()
	hero:attach("scene:tireless")
	run(hero, 2.3)
	-- It regains stamina half as fast as it spends it, and so sprints for a third of the time.
	test.near(run(hero, 3), 200 + 2 * 100, 10)
end)

test.case("sprint: exhaustion from elsewhere stops it too", sprint(0.1), function()
	local _, hero = armed()
	hero:attach("scene:spent")
	test.near(run(hero, 1), 100, 0.1)
end)

test.case("sprint: it follows its stats in mid-run", sprint(0.1), function()
	local _, hero = armed()
	run(hero, 0.5)
	hero.sprint_speed, hero.stamina = 300, 12
	run(hero, 0.1)
	assert(hero:get("stamina") <= 12)
	test.near(run(hero, 0.5), 150, 0.1)
end)

test.case("sprint: it can be given and taken away while its action is held", sprint(0.1), function()
	local hero = support.hero()
	run(hero, 0.5)
	local it = hero:attach("scene:it")
	test.near(run(hero, 0.5), 100, 0.1)
	it:remove()
	test.near(run(hero, 0.5), 50, 0.1)
	assert(not hero:get("sprinting"))
end)

test.case("sprint: what is regained or taken counts from that moment", sprint(1), function()
	local it, hero = armed()
	run(hero, 0.5)
	it:send("regain", 3)
	test.near(hero:get("stamina"), 21)
	test.input({})
	test.play(2)
	it:send("regain", -50)
	test.play(1)
	test.near(hero:get("stamina"), 5)
end)

for _, cooldown in { 0.004, 0.025, 0.125 } do
	test.case(`interact: it does a second's work a second at a cooldown of {cooldown}`, interact(cooldown), function()
		armed({ work_rate = 2 })
		world.spawn("scene:chore", { at = support.MIDDLE })
		test.input({ hold = { "use" } })
		test.play(3)
		test.near(world.metric("worked"), 6, 2 * math.max(cooldown, 1 / 60))
	end)
end

test.case("interact: being hurt stops it for a time, and never hurries it", interact(2, "interrupt: 1"), function()
	local it, hero = armed()
	world.spawn("scene:chore", { at = support.MIDDLE })
	hero:hurt(1)
	test.near(it.cooling, 1)
	test.play(1.1)
	support.tap()
	hero:hurt(1)
	test.near(it.cooling, 2)
end)
