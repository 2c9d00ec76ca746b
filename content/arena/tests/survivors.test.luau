local stage = require("./stage.test")

test.case("Patch Up stops bleeding and heals those near, and Triage the worst hurt by half again", function()
	local medic, killer = stage.fighter("medic"), stage.fighter("gorehorn", 0, 60)
	local hurt, dying, far = stage.fighter("chief", 60), stage.fighter("chief", -60), stage.fighter("chief", 300)
	medic.hp, hurt.hp, dying.hp, far.hp, killer.hp = 10, 60, 10, 60, 100
	hurt:attach("bleeding")
	stage.use(medic, "patch_up")
	test.play(7)
	test.equal({ medic.hp, hurt.hp, dying.hp, far.hp, killer.hp }, { 28, 78, 37, 60, 100 })
end)

test.case("Safeguard shields the ally aimed at from 20 damage", function()
	local medic, ally = stage.fighter("medic"), stage.fighter("chief", 200)
	stage.use(medic, "safeguard")
	assert(not medic:attachment("shielded"))
	test.equal({ ally:hurt(15), ally:hurt(15), ally:hurt(15) }, { 0, 10, 15 })
end)

test.case("Safeguard shields its user if no one is there", function()
	local medic = stage.fighter("medic")
	stage.use(medic, "safeguard")
	assert(medic:attachment("shielded"))
end)

test.case("Handy makes work a quarter faster", function()
	local progress = {}
	for index, id in { "tinker", "chief" } do
		local worker = stage.fighter(id, index * 200)
		local objective = world.spawn("objective", { at = worker.pos })
		test.input({ hold = { "interact" } }, worker.seat)
		test.play(4)
		progress[id] = objective:get("progress")
	end
	test.near(progress.tinker / progress.chief, 1.25, 0.04)
end)

test.case("a Shock Trap spares survivors, and stuns the Killer once", function()
	local tinker, killer = stage.fighter("tinker"), stage.fighter("gorehorn", 200)
	stage.use(tinker, "shock_trap")
	test.play(1)
	assert(not tinker:attachment("stunned"))
	killer.pos = stage.MIDDLE
	test.step(2)
	test.near(stage.left(killer, "stunned"), 1.5, 0.05)
	test.equal({ killer:attachment("stunned").giver, world.count("coil") }, { tinker, 0 })
end)

for looks, way in { ["at it"] = vec(-1, 0), away = vec(1, 0) } do
	test.case(`Flare, on a Killer who looks {looks}`, function()
		local tinker, killer = stage.fighter("tinker"), stage.fighter("gorehorn", 150)
		test.input({ aim = killer.pos + way * 100 }, killer.seat)
		stage.use(tinker, "flare")
		test.equal({ killer:sees(tinker), killer.hp }, { looks == "away", 5000 })
	end)
end

test.case("Backtrack returns to the place of two seconds ago", function()
	local shade = stage.fighter("shade")
	test.input({ movement = vec(1, 0) }, shade.seat)
	test.play(3)
	test.near(world.nearest({ of = shade, layer = "shot" }).pos, stage.MIDDLE + vec(96, 0), 12)
	stage.use(shade, "backtrack")
	test.near(shade.pos, stage.MIDDLE + vec(96, 0), 12)
end)

test.case("Veil hides survivors for a while after they leave it, but not from a blind swing", function()
	local shade, ally, killer = stage.fighter("shade"), stage.fighter("chief", 0, 80), stage.fighter("gorehorn", -60)
	stage.use(shade, "veil")
	test.play(0.1)
	assert(not killer:sees(shade) and not killer:sees(ally) and ally:sees(killer))
	stage.use(killer, "maul")
	assert(shade.hp < shade.max_hp)
	ally.pos = stage.MIDDLE + vec(0, 250)
	test.play(1)
	assert(not killer:sees(ally))
	test.play(0.6)
	assert(killer:sees(ally))
end)

for id, heard in { shade = false, skipper = true } do
	test.case(`a bot {if heard then "hears" else "does not hear"} {id} run behind a wall`, function()
		local runner, killer = stage.fighter(id), stage.fighter("gorehorn", 160)
		stage.wall(80)
		test.input({ movement = vec(0, 1), hold = { "sprint" } }, runner.seat)
		test.play(0.3)
		local signs = content.get("bot").params.signs
		local senses, me = require("@scripts/bots/senses"), { body = killer, at = killer.pos, now = world.time }
		senses.forget(me)
		local known = senses.perceive(me, content.get("hard"), signs, 0)
		test.equal(#known == 1, heard)
	end)
end

test.case("an objective is done when its work adds up on paper", function()
	local worker, seconds = stage.fighter("skipper"), content.get("objective").params.seconds
	for _, parts in { 7, 10, 80, 300 } do
		local objective = world.spawn("objective", { at = worker.pos })
		for _ = 1, parts do
			assert(objective.alive)
			objective:send("work", { by = worker, seconds = seconds / parts })
		end
		assert(not objective.alive)
	end
end)
