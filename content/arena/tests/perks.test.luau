local stage = require("./stage.test")

local function with(id, perk, x)
	return stage.fighter(id, x, 0, { perk })
end

local function finish_objective(by)
	world.spawn("objective", { at = by.pos }):send("finish", by)
end

test.case("Marathon runs on after another has tired", function()
	local runners = { with("chief", "marathon", -900), stage.fighter("chief", -900, 100) }
	for _, runner in runners do
		test.input({ movement = vec(0.5, 0), hold = { "sprint" } }, runner.seat)
	end
	test.play(10.5)
	assert(runners[1]:get("sprinting") and runners[2]:attachment("exhausted"))
end)

test.case("Job Done heals only the one who finished", function()
	local worker, idler = with("chief", "job_done"), with("chief", "job_done", 100)
	worker.hp, idler.hp = 50, 50
	finish_objective(worker)
	test.play(5)
	test.equal({ worker.hp, idler.hp }, { 62, 50 })
end)

test.case("Premonition is kept for a Killer who can't be seen", function()
	local seer, killer = with("chief", "premonition"), stage.fighter("gorehorn", 200)
	test.play(0.5)
	assert(not killer:is("revealed"))
	stage.wall(80)
	test.step(2)
	assert(killer:is("revealed") and seer:attachment("premonition").cooling > 0)
end)

test.case("Last Gasp saves once", function()
	local survivor = with("chief", "last_gasp")
	survivor:hurt(500)
	test.play(0.5)
	survivor:hurt(500)
	test.play(1)
	test.equal(survivor.hp, 1)
	survivor:hurt(500)
	test.step()
	assert(not survivor.alive)
end)

test.case("Bandage stops bleeding and heals, at the cost of endlag", function()
	local survivor = with("chief", "bandage")
	survivor.hp = 50
	survivor:attach("bleeding", { level = 3 })
	stage.tap(survivor, "ability_4")
	assert(survivor:attachment("endlag") and not survivor:attach("bleeding"))
	test.play(6)
	test.equal(survivor.hp, 65)
end)

test.case("Sidestep goes the way of the walk, and makes a blow miss", function()
	local killer, survivor = stage.fighter("parasite"), with("chief", "sidestep", 70)
	stage.tap(killer, "attack")
	test.play(0.3)
	test.input({ movement = vec(-1, 0), aim = vec(5000, 1000), hold = { "ability_4" } }, survivor.seat)
	test.play(0.15)
	assert(survivor.pos.x < stage.MIDDLE.x + 40 and survivor.hp == 100 and killer:attachment("endlag"))
end)

test.case("Bloodhound reveals only the badly hurt", function()
	local killer, fit, hurt =
		with("parasite", "bloodhound"), stage.fighter("chief", 50, 20), stage.fighter("chief", 50, -20)
	hurt.hp = 60
	stage.use(killer, "swipe")
	assert(hurt:is("revealed") and not fit:is("revealed"))
end)

test.case("Grudge reveals and slows whoever finishes an objective", function()
	with("gorehorn", "grudge", -900)
	local worker = stage.fighter("chief")
	finish_objective(worker)
	assert(worker:is("revealed") and worker.speed < 96)
end)

test.case("Iron Skull shortens a stun", function()
	local killer = with("gorehorn", "iron_skull")
	killer:attach("stunned", { duration = 4 })
	test.near(stage.left(killer, "stunned"), 2.4, 0.02)
end)

test.case("Relish gives stamina for a basic attack, and not for its bleeding", function()
	local killer = with("parasite", "relish")
	stage.fighter("chief", 50)
	killer:set("stamina", 10)
	stage.use(killer, "swipe")
	test.play(3)
	test.equal(killer:get("stamina"), 10 + content.get("relish").params.regains)
end)

test.case("Blackout blinds through a wall", function()
	local killer, near, far = with("gorehorn", "blackout"), stage.fighter("chief", 300), stage.fighter("chief", 500)
	stage.wall(120)
	stage.use(killer, "blackout")
	assert(near.sight < far.sight)
end)

test.case("Prowl hides until a blow", function()
	local killer, prey = with("gorehorn", "prowl"), stage.fighter("chief", 200)
	stage.use(killer, "prowl")
	test.play(1)
	assert(killer:is("silent") and not prey:sees(killer))
	stage.use(killer, "maul")
	assert(prey:sees(killer))
end)

local function perks(seat, tag)
	local ids = {}
	for _, perk in seat.entity:attachments(tag) do
		table.insert(ids, perk.id)
	end
	return ids
end

local GREEDY = {
	"arena:grudge",
	"gone:perk",
	7,
	"arena:bandage",
	"arena:sidestep",
	"arena:marathon",
	"arena:marathon",
	"arena:job_done",
	"arena:last_gasp",
}

test.case(
	"a loadout is cut to three perks of its side, one of them active",
	{ mode = "hunt", options = { perks = GREEDY } },
	function()
		test.equal(perks(world.seats[1], "survivor_perk"), { "arena:bandage", "arena:marathon", "arena:job_done" })
		test.equal(perks(world.seats[1], "killer_perk"), {})
	end
)

test.case("each bot is dealt two perks of its side", { mode = "hunt", bot = true }, function()
	for _, seat in world.seats do
		test.equal(#perks(seat, if seat.entity:is("killer") then "killer_perk" else "survivor_perk"), 2)
	end
end)
