local crossings = require("../maps/crossings")
local yard = require("./yard.test")

local WINDOW, PALLET, DOWN = yard.WINDOW, yard.PALLET, vec(0, 1)
local KILLER, SURVIVOR = 236, 208

--- The seconds that it takes to run from two tiles before a crossing to two tiles past it.
local function cross(id, at)
	local body = yard.puppet(id, at - DOWN * 80)
	test.input({ movement = DOWN, hold = { "sprint" } }, body.seat)
	local seconds = yard.reach(body, at + DOWN * 80, 4)
	body:remove()
	return seconds
end

yard.case("a window is vaulted by running at it, and costs the Killer far more", function()
	test.near(cross("scene:runner", WINDOW), (120 + 40 / 0.6) / SURVIVOR, 0.06)
	test.near(cross("scene:brute", WINDOW), (120 + 40 / 0.2) / KILLER, 0.1)
	test.equal({ world.metric("vaults"), test.shown("vault") }, { 2, 2 })
	assert(world.sees(WINDOW - DOWN * 80, WINDOW + DOWN * 80) and world.ray(WINDOW - DOWN * 80, WINDOW + DOWN * 80))
end)

yard.case("a pallet is open until it is dropped, and then slows survivors and stops the Killer", function()
	test.near(cross("scene:brute", PALLET), 160 / KILLER, 0.06)
	yard.tap(yard.puppet("scene:runner", PALLET + vec(40, 45)), "interact")
	test.equal({ world.tile(PALLET), world.metric("vaults") }, { "P", 0 })
	test.near(cross("scene:runner", PALLET), (120 + 40 / 0.5) / SURVIVOR, 0.06)
	local brute = yard.puppet("scene:brute", PALLET - DOWN * 80)
	test.input({ movement = DOWN }, brute.seat)
	test.play(2)
	test.near(brute.pos, PALLET - DOWN * 38, 1)
end)

yard.case("a pallet stuns a Killer under it, and parts him from whoever dropped it", function()
	local runner, brute = yard.puppet("scene:runner", PALLET + DOWN * 10), yard.puppet("scene:brute", PALLET + DOWN * 2)
	runner.pos, brute.pos = PALLET + DOWN * 5, PALLET - DOWN * 15
	yard.tap(runner, "interact")
	test.near(brute:attachment("stunned").remaining, 2, 0.05)
	assert(runner.pos.y > PALLET.y + 20 and brute.pos.y < PALLET.y - 20)
	test.equal({ world.metric("pallet_stuns"), world.metric("stuns") }, { 1, 1 })
end)

yard.case("a pallet dropped too soon stuns no one, and one out of reach stays up", function()
	local runner, brute =
		yard.puppet("scene:runner", PALLET + DOWN * 70), yard.puppet("scene:brute", PALLET - DOWN * 70)
	yard.tap(runner, "interact")
	yard.tap(brute, "interact")
	test.play(0.5)
	test.equal(world.tile(PALLET), "p")
	yard.tap(runner, "interact")
	runner.pos = PALLET + DOWN * 60
	test.play(0.2)
	test.equal({ world.tile(PALLET), brute:is("helpless") }, { "P", false })
end)

yard.case("the Killer stands still to break a pallet, unless he is stunned first", function()
	world.set_tile(PALLET, "P")
	local brute = yard.puppet("scene:brute", PALLET - DOWN * 50)
	yard.tap(brute, "interact")
	brute:attach("stunned", { duration = 1 })
	test.play(2)
	test.equal(world.tile(PALLET), "P")
	yard.tap(brute, "interact")
	test.input({ movement = -DOWN }, brute.seat)
	test.play(1.4)
	test.equal({ world.tile(PALLET), brute.pos }, { "P", PALLET - DOWN * 50 })
	test.play(0.1)
	test.equal({ world.tile(PALLET), test.shown("pallet_broken") }, { "x", 1 })
	test.near(cross("scene:brute", PALLET), 160 / KILLER, 0.06)
end)

yard.case("a Killer with no windup breaks a pallet at once, and is not left rooted", function()
	world.set_tile(PALLET, "P")
	local brute = yard.puppet("scene:brute", PALLET - DOWN * 50)
	brute:attachment("smash").windup = 0
	yard.tap(brute, "interact")
	test.play(0.1)
	test.equal({ world.tile(PALLET), brute:attachment("smashing") }, { "x" })
end)

yard.case("a second noise is heard for as long as the first", function()
	local runner = yard.puppet("scene:runner", PALLET + DOWN * 200)
	for _ = 1, 2 do
		world.signal("vaulted", { by = runner, at = runner.pos })
		test.play(0.8)
		assert(runner:get("clatter"))
	end
	test.play(0.2)
	assert(not runner:get("clatter"))
end)

yard.case("beside an objective, a press drops a pallet only with the Killer near", function()
	local runner = yard.puppet("scene:runner", PALLET + DOWN * 50)
	world.spawn("objective", { at = PALLET + DOWN * 80 })
	yard.tap(runner, "interact")
	test.play(0.5)
	test.equal(world.tile(PALLET), "p")
	yard.puppet("scene:brute", PALLET - DOWN * 100)
	yard.tap(runner, "interact")
	test.equal(world.tile(PALLET), "P")
end)

yard.case("a body that runs at a gap a little off centre slides into it", function()
	for _, id in { "scene:runner", "scene:brute" } do
		local body = yard.puppet(id, PALLET + vec(16, -80))
		test.input({ movement = DOWN, hold = { "sprint" } }, body.seat)
		yard.reach(body, PALLET + DOWN * 80, 12, 1.2)
		body:remove()
	end
end)

yard.case("the HUD offers the pallet at hand, and explains one farther off", function()
	local player = yard.player("scene:runner", PALLET + DOWN * 150)
	assert(yard.shows("Drop a pallet on the Killer to stun it"))
	player.pos = PALLET + DOWN * 50
	assert(yard.shows("Drop"))
	player.pos = WINDOW + DOWN * 100
	assert(yard.shows("Run at a window to vault. The Killer is slower"))
	player.pos = WINDOW
	test.draw()
	assert(not yard.shows("Run at a window to vault. The Killer is slower"))
	world.set_tile(PALLET, "P")
	yard.player("scene:brute", PALLET - DOWN * 50)
	assert(yard.shows("Break"))
end)

for _, map in { "halls", "graveyard", "foundry" } do
	for seed = 1, 5 do
		test.case(
			`{map} {seed} has crossings, and none can cut the Killer off`,
			{ mode = "hunt", map = map, seed = seed },
			function()
				local counts, killer = { w = 0, v = 0, p = 0, q = 0 }, world.nearest({ tag = "killer" })
				local all = {}
				for index, at in crossings.all() do
					all[index] = crossings.at(at)
					counts[world.tile(at)] += 1
					world.set_tile(at, "#")
				end
				assert(counts.w + counts.v >= 2 and counts.p + counts.q >= 3)
				for _, crossing in all do
					for _, side in { crossing.way, -crossing.way } do
						local beside = crossing.at + side * world.tile_size
						assert(world.free_spot(beside, killer.radius) == beside and world.reachable(killer, beside))
					end
				end
			end
		)
	end
end
