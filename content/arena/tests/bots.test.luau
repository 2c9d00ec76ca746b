local yard = require("./yard.test")

local WINDOW, PALLET, DOWN = yard.WINDOW, yard.PALLET, vec(0, 1)
local EASY = { killer = "easy", survivors = "easy" }

yard.case("a chased survivor vaults a window", function()
	local runner = yard.bot("scene:runner", WINDOW + vec(60, 130))
	yard.puppet("scene:brute", WINDOW + vec(200, 220))
	yard.wait_for("vaults", 2)
	test.play(1)
	assert(runner.pos.y < WINDOW.y - 40)
end)

yard.case("a chased survivor waits at a pallet, and drops it on the Killer", function()
	local runner = yard.bot("scene:runner", PALLET - DOWN * 60)
	local brute = yard.puppet("scene:brute", PALLET - DOWN * 230)
	test.play(1.5)
	test.equal(world.tile(PALLET), "p")
	test.input({ movement = DOWN, hold = { "sprint" } }, brute.seat)
	yard.wait_for("pallet_stuns", 1.5)
	test.play(1.5)
	assert(vector.magnitude(runner.pos - brute.pos) > 200)
end)

yard.case("a survivor who blunders runs past a window", function()
	yard.bot("scene:runner", WINDOW + vec(160, 130))
	yard.puppet("scene:brute", WINDOW + vec(20, 200))
	test.play(3)
	test.equal(world.metric("vaults"), 0)
end, nil, { "arena:hard.survivor.blunder=1" })

for detour, broken in { [160] = 1, [2000] = 0 } do
	yard.case(`a Killer who would go {detour} out of his way breaks {broken} pallets`, function()
		world.set_tile(PALLET, "P")
		local prey = yard.puppet("scene:runner", PALLET + DOWN * 130)
		yard.reach(yard.bot("scene:brute", PALLET - DOWN * 90), prey.pos, 60, 6)
		test.equal(world.metric("pallets_broken"), broken)
	end, nil, { `arena:hard.killer.detour={detour}` })
end

--- Runs out of the Killer's sight while he is blind, and hides. Returns whether he then comes that way.
local function is_tracked()
	local brute, runner = yard.bot("scene:brute", vec(300, 1000)), yard.puppet("scene:runner", vec(560, 1100))
	brute.sight = 0
	brute:attach("frozen", { duration = 3.5 })
	test.input({ destination = vec(1300, 1100), hold = { "sprint" } }, runner.seat)
	test.play(3.5)
	test.input({}, runner.seat)
	brute.sight = 400
	test.play(1.5)
	local heading = brute.seat.destination
	test.play(4.5)
	return heading ~= nil and math.abs(heading.y - 1100) < 1 and vector.magnitude(brute.pos - runner.pos) < 200
end

local DEAF = { "arena:hard.hearing=0", "arena:easy.hearing=0" }
yard.case("a hard Killer follows footprints", function()
	assert(is_tracked())
end, nil, DEAF)

yard.case("an easy Killer does not", function()
	assert(not is_tracked())
end, EASY, DEAF)

yard.case("the Killer comes to a noise from beyond his sight", function()
	local runner = yard.puppet("scene:runner", PALLET + vec(0, 50))
	local brute = yard.bot("scene:brute", PALLET + vec(650, 250))
	yard.tap(runner, "interact")
	test.play(0.6)
	test.near(brute.seat.destination, runner.pos, 1)
end)

yard.case("a healthy survivor gets between the Killer and the dying, and draws him off", function()
	local brute, dying = yard.bot("scene:brute", vec(1600, 500)), yard.puppet("scene:runner", vec(1600, 640))
	dying.hp = 25
	brute:attach("frozen", { duration = 1.5 })
	local rescuer = yard.bot("scene:runner", vec(1780, 570))
	yard.reach(rescuer, vec(1600, 570), 40, 1.5)
	test.wait(function()
		return rescuer.hp < rescuer.max_hp or vector.magnitude(brute.pos - dying.pos) > 200
	end, 3)
	assert(dying.alive)
end)

yard.case("a Support runs down a hurt ally who is walking away, who comes back for the supplies", function()
	local ally = yard.puppet("scene:runner", vec(600, 1000))
	ally.hp = 50
	test.input({ movement = vec(1, 0) }, ally.seat)
	yard.bot("courier", vec(350, 1000))
	yard.wait_for("used_supply_box", 4)
	world.add_seat().entity = ally
	yard.wait_for("healed", 5)
end)

yard.case("two survivors pass each other in a window", function()
	local first, second = yard.puppet("scene:runner", WINDOW), yard.puppet("scene:runner", WINDOW - DOWN * 80)
	test.input({ destination = WINDOW + DOWN * 80 }, second.seat)
	yard.reach(second, WINDOW + DOWN * 80, 5, 2.2)
	test.equal(first.pos, WINDOW)
end)

yard.case("a survivor with a stun goes in for a Killer who is on someone else", function()
	yard.puppet("scene:brute", vec(1600, 500))
	yard.puppet("scene:runner", vec(1600, 530))
	yard.bot("chief", vec(1820, 500))
	yard.wait_for("stuns", 3)
end)

for _, levels in { { killer = "easy", survivors = "hard" }, { killer = "hard", survivors = "easy" } } do
	yard.case(`each side reacts at its own level: {levels.killer} against {levels.survivors}`, function()
		local brute, runner = yard.bot("scene:brute", vec(1500, 600)), yard.bot("scene:runner", vec(1650, 600))
		test.play(0.4)
		local sprinting = { brute.seat:holds("sprint") and brute.pos.x > 1520, runner.seat:holds("sprint") }
		test.equal(sprinting, { levels.killer == "hard", levels.survivors == "hard" })
	end, levels, { "arena:easy.killer.hoard=1000" })
end
