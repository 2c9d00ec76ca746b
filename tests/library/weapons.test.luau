-- The abilities that shoot, or hurt at a distance.

local support = require("./support.test")

local ability, armed = support.ability, support.armed

local BOLT = 'shot: Id("library:bolt")'
local RING = 'Shot(id: "moon", motion: Orbit, pierce: 0),'
local POOL = 'Zone(id: "pool"), Zone(id: "omen", touches: Nobody, duration: 1), Zone(id: "blink", touches: Nobody),'
local SHATTER = [[behaviours: {"shatter": (
	script: "@scripts/abilities/shatter.luau", params: (shot: Id("shard"), count: 3, share: 0.5),
)}]]
local SHARD = 'Shot(id: "shard", radius: 30),'

for script, params in
	{
		shoot = BOLT,
		seek = BOLT .. ", every: 1",
		toss = BOLT,
		orbit = 'shot: Id("moon")',
		rain = 'zone: Id("pool")',
		sweep = 'shape: Id("pool")',
	}
do
	test.case(
		`{script}: it makes the whole part of its count`,
		ability(script, "range: 99, speed: 9", params, RING .. POOL),
		function()
			for _, trial in { { 0, 0 }, { 0.9, 0 }, { 2.5, 2 }, { 10 * (1 - 0.9), 1 } } do
				local it = armed()
				it.count = trial[1]
				it:cast()
				test.equal(#it:made(), trial[2])
			end
		end
	)
end

for script, params in { pulse = "", beam = "", chain = "", sweep = 'shape: Id("flick")' } do
	local flick = 'Zone(id: "flick", touches: Nobody, duration: 0.01)'
	local fields = "automatic: true, range: 99, damage: 2, max_level: 3, growth: (damage: 0.5)"

	test.case(
		`{script}: level, power and armour all multiply its damage`,
		ability(script, fields, params, flick),
		function()
			local it = armed()
			it.level = 3
			for _, taken in { 0, 0.5, 3 } do
				local foe = support.foe(50, 0, { damage_taken = taken })
				it:cast(2)
				test.equal(support.lost(foe), 8 * taken)
				foe:remove()
			end
		end
	)

	test.case(`{script}: it keeps its rate at any cooldown`, ability(script, fields, params, flick), function()
		for _, cooldown in { 0.005, 0.025, 0.125 } do
			local it, foe = armed(), support.foe(50, 0, { hp = 1e6 })
			it.cooldown = cooldown
			test.play(2)
			test.near(support.lost(foe) / 2, 2 / cooldown, 1 + 1 / 60 / cooldown)
			it:remove()
			foe:remove()
		end
	end)
end

test.case(
	"shoot: it fans out about the nearest foe, or the way it faces",
	ability("shoot", "range: 99, count: 2", BOLT .. ", spread: 180"),
	function()
		local it = armed()
		local foe = support.foe(0, 50)
		it:cast()
		-- A foe on the very spot gives no direction.
		foe.pos = support.MIDDLE
		it:cast()
		for index, facing in { vec(1, 0), vec(-1, 0), vec(0, -1), vec(0, 1) } do
			test.near(it:made()[index].facing, facing)
		end
	end
)

test.case("beam: each hurts all along its line", ability("beam", "range: 200, count: 2, damage: 5"), function()
	local foes = { support.foe(0, 50), support.foe(0, 190), support.foe(0, -190), support.foe(150, 0) }
	armed():cast()
	for index, lost in { 5, 5, 5, 0 } do
		test.equal(support.lost(foes[index]), lost)
	end
end)

local CHAIN = 'jumps: 2, jump_range: 50, applies: {"it": (id: Id("library:mark"))}'

test.case(
	"chain: it jumps on past one that refuses it, who gets no status",
	ability("chain", "range: 60, damage: 5", CHAIN),
	function()
		local foes = { support.foe(50), support.foe(100), support.foe(150), support.foe(200) }
		foes[2]:attach("parrying")
		armed():cast()
		for index, struck in { true, false, true, false } do
			test.equal(
				{ support.lost(foes[index]), foes[index]:attachment("mark") ~= nil },
				{ if struck then 5 else 0, struck }
			)
		end
	end
)

test.case(
	"chain: no strike is wasted on one that an earlier has killed",
	ability("chain", "range: 99, damage: 5, count: 8"),
	function()
		for _ = 1, 8 do
			support.foe(50, 0, { hp = 5 })
		end
		local it = armed()
		assert(it:cast())
		test.equal({ world.find({ id = "foe" }), it:cast() }, { {}, false })
	end
)

test.case(
	"orbit: its shots follow its count and stay evenly spaced",
	ability("orbit", "range: 80, count: 2, speed: 99, max_level: 3, growth: (count: 1)", 'shot: Id("moon")', RING),
	function()
		local it = armed()
		it.level = 3
		test.play(1)
		local moons, sum = it:made(), vector.zero
		test.equal(#moons, 4)
		for _, moon in moons do
			test.near(vector.magnitude(moon.pos - support.MIDDLE), 80, 0.01)
			sum += moon.facing
		end
		test.near(sum, vector.zero)
	end
)

test.case(
	"orbit: it hits once in each cooldown",
	ability("orbit", "automatic: true, range: 20, damage: 1", 'shot: Id("moon")', RING),
	function()
		for _, cooldown in { 0.005, 0.025, 0.125 } do
			local it, foe = armed(), support.foe(20)
			it.cooldown = cooldown
			test.play(2)
			test.near(support.lost(foe), 2 / cooldown, 1 + 1 / 60 / cooldown)
			it:remove()
			foe:remove()
		end
	end
)

test.case(
	"orbit: it leaves alone what a behaviour makes",
	ability("orbit", "range: 80, damage: 10," .. SHATTER, 'shot: Id("moon")', RING .. SHARD),
	function()
		local it = armed()
		local moon = it:made()[1]
		support.foe(80, 0, { hp = 1 })
		test.step()
		it:cast()
		test.equal({ moon.alive, world.count("scene:shard"), support.shots("scene:shard")[1].damage }, { true, 3, 5 })
	end
)

test.case(
	"shatter: a shot that its kill spends sets it off, and a shard does not",
	ability("shoot", "damage: 10, pierce: 1, speed: 600," .. SHATTER, BOLT, SHARD),
	function()
		local first = support.foe(100, 0, { hp = 1 })
		armed():cast()
		test.wait(function()
			return not first.alive
		end)
		test.equal(world.count("scene:shard"), 3)
		local second = support.foe(100, 0, { hp = 1 })
		test.play(0.5)
		test.equal({ second.alive, world.count("scene:shard") }, { false, 2 })
	end
)

test.case(
	"shatter: another's kill does not set it off",
	ability("pulse", "range: 99, damage: 1," .. SHATTER, "", SHARD),
	function()
		local it, hero = armed()
		local foe = support.foe(50)
		it:cast()
		foe:hurt(1000, { by = hero })
		test.step()
		test.equal(world.count("scene:shard"), 0)
	end
)

test.case(
	"rain: it falls on a foe within range, and on none beyond",
	ability("rain", "range: 200, count: 60", 'zone: Id("pool")', POOL),
	function()
		local near = support.foe(195)
		support.foe(-240)
		armed():cast()
		test.equal(world.count("scene:pool"), 60)
		for _, pool in support.shots("scene:pool") do
			test.equal(pool.pos, near.pos)
		end
	end
)

for warning, ticks in { omen = 60, blink = 1 } do
	test.case(
		`rain: it lands as a warning of {ticks} ticks goes, though the foe has died`,
		ability("rain", "range: 200", `zone: Id("pool"), warning: Id("{warning}")`, POOL),
		function()
			local foe = support.foe(100)
			armed():cast()
			foe.hp = 0
			test.step(ticks - 1)
			test.equal(world.count("scene:pool"), 0)
			test.step()
			test.equal({ world.count(`scene:{warning}`), support.shots("scene:pool")[1].pos }, { 0, vec(1100, 1000) })
		end
	)
end

for script, params in { rain = 'zone: Id("pool")', seek = 'shot: Id("pool"), every: 1' } do
	local scene = ability(
		script,
		"duration: 2, stacking: Refresh",
		params,
		POOL .. 'Status(id: "curse", modifiers: {"duration": (percent: -100, of: "lasting")})'
	)
	scene.set = { 'scene:it.tags=["lasting"]' }

	test.case(`{script}: its duration is for what it makes, even when it is given again`, scene, function()
		local it, hero = armed()
		hero:attach("scene:it")
		it:cast()
		test.play(1.9)
		test.equal(#it:made(), 1)
		test.play(0.2)
		test.equal({ it.alive, it:made() }, { true, {} })
	end)

	test.case(`{script}: it lasts when it is gained under a modifier of its duration`, scene, function()
		local hero = support.hero()
		hero:attach("scene:curse")
		test.equal(hero:attach("scene:it").remaining, nil)
	end)

	test.case(`{script}: it can be lent for a time`, scene, function()
		local it = support.hero():attach("scene:it", { duration = 5 })
		test.play(4.9)
		assert(it.alive)
		test.play(0.2)
		assert(not it.alive)
	end)

	test.case(`{script}: a curse on all of its duration makes nothing last`, scene, function()
		local it, hero = armed()
		hero:attach("scene:curse")
		it:cast()
		test.step(2)
		test.equal(it:made(), {})
	end)

	test.case(
		`{script}: with no duration, what it makes keeps its own`,
		ability(script, "", (string.gsub(params, "pool", "omen")), POOL),
		function()
			local it = armed()
			it:cast()
			test.near(it:made()[1].remaining, 1)
		end
	)
end

test.case(
	"seek: a shot turns to another foe when its own falls",
	ability("seek", "range: 300, speed: 300, damage: 5", BOLT .. ", every: 0.1"),
	function()
		local foes = { support.foe(200, 0, { hp = 5 }), support.foe(-200, 100, { hp = 5 }) }
		armed():cast()
		test.play(4)
		test.equal({ foes[1].alive, foes[2].alive }, { false, false })
	end
)

test.case(
	"toss: a ring has one shot for the foe, and all come back",
	ability("toss", "range: 120, speed: 120, count: 2", 'shot: Id("blade")', 'Shot(id: "blade", pierce: 0)'),
	function()
		local it = armed()
		support.foe(0, 100)
		it:cast()
		local first, second = unpack(it:made())
		test.play(1)
		test.near(first.pos, support.MIDDLE + vec(0, 120), 0.1)
		test.near(second.pos, support.MIDDLE - vec(0, 120), 0.1)
		test.step(59)
		test.near(first.pos, support.MIDDLE, 2.1)
		test.step()
		test.equal(it:made(), {})
	end
)

test.case(
	"toss: with no range or no speed, nothing is left lying",
	ability("toss", "range: 99, speed: 99", BOLT),
	function()
		for _, stat in { "range", "speed" } do
			local it = armed()
			it[stat] = 0
			it:cast()
			test.play(1)
			test.equal(it:made(), {})
		end
	end
)

test.case(
	"place: the oldest goes, and a wall stops it short",
	ability("place", "range: 100, damage: 7", 'thing: Id("pool"), most: 2.5', POOL),
	function()
		local it = armed()
		it:cast()
		it:cast()
		local oldest, second = unpack(it:made())
		world.set_tile(vec(1090, 1010), "#")
		world.set_tile(vec(1090, 990), "#")
		it:cast(2)
		local newest = it:made()[2]
		test.equal({ oldest.alive, it:made(), newest.damage }, { false, { second, newest }, 14 })
		test.near(newest.pos, vec(1080 - 8, 1000), 0.1)
	end
)

for stacking, zones in { Refresh = 1, Level = 1, Time = 1, Separate = 2 } do
	local defs = `Status(id: "form", duration: 3, stacking: {stacking}), Zone(id: "aura", motion: Follow)`
	test.case(
		`transform: cast again under {stacking}, each form has one zone`,
		ability("transform", "damage: 5, radius: 30, rehit: 1", 'form: Id("form"), zone: Id("aura")', defs),
		function()
			local it, foe = armed(), support.foe(20)
			it:cast()
			test.play(0.5)
			it:cast()
			test.play(0.4)
			test.equal({ world.count("scene:aura"), support.lost(foe) }, { zones, 5 * zones })
			test.play(6)
			test.equal(world.count("scene:aura"), 0)
		end
	)
end

test.case(
	"ward: it drives foes back, and puts out only their shots of its tag",
	ability("ward", "range: 99, knockback: 30", 'stops: "missile"', 'Shot(id: "arrow", tags: ["missile"])'),
	function()
		local foe, at = support.foe(50), support.MIDDLE + vec(0, 50)
		local theirs = world.spawn("scene:arrow", { at = at, team = "foes" })
		local ours = world.spawn("scene:arrow", { at = at, team = "heroes" })
		local untagged = world.spawn("bolt", { at = at, team = "foes" })
		armed():cast()
		test.step()
		test.equal({ theirs.alive, ours.alive, untagged.alive, foe.pos }, { false, true, true, vec(1080, 1000) })
	end
)

test.case("leech: it heals exactly as often as it may", ability("leech", "", "heals: 1, every: 0.1"), function()
	local _, hero = armed()
	hero.hp = 1
	for _ = 1, 600 do
		support.foe():hurt(1000, { by = hero })
		test.step()
	end
	test.equal(hero.hp, 101)
end)

test.case(
	"leech: with no interval every kill heals, and with `own` only its weapon's",
	ability("leech", "", "heals: 1, own: true"),
	function()
		local it, hero = armed()
		hero.hp = 1
		for _, by in { it, it, hero } do
			support.foe():hurt(1000, { by = by })
		end
		test.step()
		test.equal(hero.hp, 3)
	end
)
