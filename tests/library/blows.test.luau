-- The abilities that strike at close quarters or move their carrier, and those that help them.

local support = require("./support.test")

local ability, armed = support.ability, support.armed

local GRANTS = 'applies: {"it": (id: Id("library:mark"))}, miss: {"it": (id: Id("library:winded"))}'
local STRIKE = 'shape: Id("library:marker"), ' .. GRANTS
local LANE = [[behaviours: {"lane": (
	script: "@scripts/abilities/lane.luau", params: (mark: Id("step"), spacing: 40),
)}]]
local STEP = 'Zone(id: "step", like: "library:marker"),'
local BUFFER = 'behaviours: {"buffer": (script: "@scripts/abilities/buffer.luau", params: (seconds: 0.1))}'

local function has(body, id)
	return body:attachment(id) ~= nil
end

local function build_wall(x)
	world.set_tile(vec(x, 990), "#")
	world.set_tile(vec(x, 1010), "#")
end

for script, params in { strike = STRIKE, charge = GRANTS, sweep = 'shape: Id("library:marker")' } do
	local scene = ability(script, "range: 100, speed: 600, damage: 10, knockback: 30", params)

	test.case(`{script}: a hit hurts through armour, and drives back`, scene, function()
		local it, hero = armed()
		local foe = support.foe(50, 0, { damage_taken = 0.5 })
		it:cast()
		test.play(1)
		test.equal({ support.lost(foe), has(foe, "mark"), has(hero, "winded") }, { 5, script ~= "sweep", false })
		test.near(foe.pos, vec(1080, 1000))
	end)

	test.case(`{script}: a refused hit gives no status and no knockback`, scene, function()
		local foe = support.foe(50)
		foe:attach("parrying")
		armed():cast()
		test.play(1)
		test.equal({ support.lost(foe), has(foe, "mark"), foe.pos }, { 0, false, vec(1050, 1000) })
	end)

	test.case(`{script}: a hit that armour takes all of still gives its status and knockback`, scene, function()
		local foe = support.foe(50)
		foe:attach("parrying").state.is_armour = true
		armed():cast()
		test.play(1)
		test.equal({ support.lost(foe), has(foe, "mark") }, { 0, script ~= "sweep" })
		test.near(foe.pos, vec(1080, 1000))
	end)

	test.case(`{script}: with no damage it still pulls, by a knockback below 0`, scene, function()
		local it, foe = armed(), support.foe(80)
		it.damage, it.knockback = 0, -15
		it:cast()
		test.play(1)
		test.near(foe.pos, vec(1065, 1000))
	end)

	test.case(`{script}: it can kill, and its carrier can die straight after`, scene, function()
		local it, hero = armed()
		local foe = support.foe(20, 0, { hp = 10 })
		it:cast()
		test.step()
		hero.hp = 0
		test.play(1)
		test.equal({ foe.alive, support.shots() }, { false, {} })
	end)
end

test.case(
	"strike: it misses those behind it, behind a wall, or beyond harm",
	ability("strike", "range: 200, damage: 10", STRIKE),
	function()
		local it, hero = armed()
		local foes =
			{ support.foe(-50), support.foe(20, 80), support.foe(150), support.foe(30, 0, { damage_taken = 0 }) }
		build_wall(1090)
		it:cast()
		for _, foe in foes do
			test.equal({ support.lost(foe), has(foe, "mark") }, { 0, false })
		end
		assert(has(hero, "winded"))
	end
)

test.case(
	"strike: one shape shows for each windup, and goes when that is cut short",
	ability("strike", "windup: 0.1, cooldown: 0.001", STRIKE),
	function()
		local _, hero = armed()
		test.input({ hold = { "use" } })
		for _ = 1, 60 do
			test.step()
			assert(world.count("marker") <= 1)
		end
		test.wait(function()
			return world.count("marker") == 1
		end)
		hero:attach("stunned")
		test.step()
		test.equal(world.count("marker"), 0)
	end
)

test.case(
	"lane: it marks the way up to a wall, beside the ability's own shape",
	ability("strike", "windup: 1, range: 160," .. LANE, STRIKE, STEP),
	function()
		armed()
		build_wall(1130)
		support.tap()
		test.step()
		local shown = {}
		for index, mark in support.shots("scene:step") do
			shown[index] = mark.visibility
		end
		test.equal({ shown, world.count("marker") }, { { "anyone", "anyone", "anyone", "nobody" }, 1 })
		test.play(1.1)
		test.equal(support.shots(), {})
	end
)

for _, script in { "dash", "roll", "lunge", "charge" } do
	test.case(`{script}: it covers its range at any speed, and none at 0`, ability(script, "range: 100"), function()
		for _, speed in { 0, 70, 777, 1e5 } do
			local it, hero = armed()
			it.speed = speed
			it:cast()
			test.play(2)
			test.near(hero.pos, support.MIDDLE + vec(if speed > 0 then 100 else 0, 0), 0.01)
			hero:remove()
		end
	end)
end

test.case("roll: it goes the way that its carrier walks", ability("roll", "range: 100, speed: 600", GRANTS), function()
	local _, hero = armed()
	test.input({ movement = vec(0, 1), aim = vec(2000, 1000), hold = { "use" } })
	test.step(10)
	test.near(hero.pos, vec(1000, 1100), 0.01)
	assert(has(hero, "mark"))
end)

test.case(
	"lunge: its line is fixed as the windup begins",
	ability("lunge", "range: 100, speed: 600, windup: 0.5"),
	function()
		local _, hero = armed()
		support.tap()
		test.input({ aim = vec(1000, 0) })
		test.play(1)
		test.near(hero.pos, vec(1100, 1000), 0.01)
	end
)

test.case(
	"charge: it stops at the first foe, however fast it goes",
	ability("charge", "range: 600, damage: 10", GRANTS),
	function()
		for _, speed in { 300, 7000, 1e5 } do
			local it, hero = armed()
			local first, second = support.foe(175), support.foe(350)
			it.speed = speed
			it:cast()
			test.play(1)
			test.equal({ support.lost(first), support.lost(second), has(hero, "winded") }, { 10, 0, false })
			test.near(hero.pos.x, 1150, 6)
			for _, body in { hero, first, second } do
				body:remove()
			end
		end
	end
)

test.case(
	"charge: one beyond harm does not cover for another",
	ability("charge", "range: 100, speed: 600, damage: 10"),
	function()
		support.foe(50, 0, { damage_taken = 0 })
		local foe = support.foe(50, 20)
		armed():cast()
		test.play(1)
		test.equal(support.lost(foe), 10)
	end
)

test.case(
	"charge: it ends in a miss or in a crash",
	ability("charge", "range: 200, speed: 600", GRANTS .. ', crash: {"it": (id: Id("library:stunned"))}'),
	function()
		local it, hero = armed()
		it:cast()
		test.play(3)
		assert(not has(hero, "stunned"))
		it:cast()
		test.play(1)
		assert(has(hero, "winded"))
		test.play(2)
		build_wall(1490)
		it:cast()
		test.play(1)
		test.equal({ has(hero, "stunned"), has(hero, "winded") }, { true, false })
	end
)

test.case(
	"apply: a duration that names a stat follows it, and at 0 gives nothing",
	ability("apply", "range: 3", 'applies: {"it": (id: Id("library:mark"), level: 2, duration: "range")}'),
	function()
		local it, hero = armed()
		it:cast()
		local mark = hero:attachment("mark")
		test.equal(mark.level, 2)
		test.near(mark.remaining, 3)
		mark:remove()
		it.range = 0
		it:cast()
		assert(not has(hero, "mark"))
	end
)

test.case(
	"feint: it calls off a windup for its own cooldown",
	ability("feint", "cooldown: 0.5", "", 'Ability(id: "swing", action: "library:other", windup: 1, cooldown: 9)'),
	function()
		local _, hero = armed()
		local swing = hero:attach("scene:swing")
		support.tap()
		test.equal(swing.cooling, 0)
		support.tap("other")
		support.tap()
		test.equal(swing.winding, nil)
		test.near(swing.cooling, 0.5, 0.02)
	end
)

test.case(
	"buffer: a press is remembered for the same time on every tick",
	ability("pulse", "range: 99, damage: 1, cooldown: 0.01," .. BUFFER),
	function()
		local it, foe = armed(), support.foe(50)
		for _ = 1, 40 do
			for early, casts in { [6] = 1, [7] = 0 } do
				local before = support.lost(foe)
				it.cooling = (early + 1) / 60
				support.tap()
				test.step(12)
				test.equal(support.lost(foe) - before, casts)
			end
		end
	end
)

test.case(
	"buffer: it starts nothing that needs a target and has none",
	ability("pulse", "range: 99, needs_target: true," .. BUFFER),
	function()
		local it = armed()
		it.cooling = 0.05
		support.tap()
		test.play(0.3)
		test.equal(it.cooling, 0)
	end
)
