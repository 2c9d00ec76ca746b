local stage = require("./stage.test")

test.case("a feint calls off a blow, and costs half a second and no endlag", function()
	local killer, prey = stage.fighter("parasite"), stage.fighter("skipper", 50)
	stage.tap(killer, "attack")
	test.play(0.2)
	stage.tap(killer, "cancel_windup")
	test.near(killer:attachment("swipe").cooling, 0.5, 0.02)
	test.play(1)
	test.equal({ prey.hp, world.count("swipe_arc"), test.shown("feinted") }, { 100, 0, 1 })
	assert(not killer:attachment("endlag"))
end)

test.case("a survivor's feint keeps the ability", function()
	local chief, killer = stage.fighter("chief"), stage.fighter("gorehorn", 50)
	stage.tap(chief, "ability_1")
	stage.tap(chief, "cancel_windup")
	test.play(0.6)
	assert(not killer:attachment("stunned"))
	stage.use(chief, "fist")
	assert(killer:attachment("stunned"))
end)

for killer, blow in { parasite = "swipe", gorehorn = "maul", scarecrow = "sickle" } do
	test.case(`a missed {blow} leaves time for Fist to land`, function()
		local it, chief = stage.fighter(killer), stage.fighter("chief", -50)
		stage.use(it, blow)
		test.play(0.2)
		stage.use(chief, "fist")
		assert(it:attachment("endlag") and it:attachment("stunned"))
	end)

	test.case(`a {blow} that lands gives its victim a burst of speed`, function()
		local it, prey = stage.fighter(killer), stage.fighter("skipper", 50)
		stage.use(it, blow)
		assert(prey.speed > 96 and not it:attachment("endlag"))
		test.play(content.stat("adrenaline", "duration") + 0.1)
		test.equal(prey.speed, 96)
	end)
end

test.case("a scratch gives no burst of speed", function()
	local killer, prey = stage.fighter("parasite"), stage.fighter("skipper", 100)
	stage.use(killer, "slime_throw")
	test.play(0.3)
	test.equal({ prey.hp, prey.speed }, { 95, 96 })
end)

for _, case in { { early = 0.08, casts = true }, { early = 0.2, casts = false } } do
	for _, cause in { "cooling", "endlag" } do
		test.case(`a tap {case.early} s before {cause} ends is {if case.casts then "kept" else "lost"}`, function()
			local killer, prey = stage.fighter("gorehorn"), stage.fighter("skipper", 50)
			if cause == "cooling" then
				killer:attachment("maul").cooling = case.early
			else
				killer:attach("endlag", { duration = case.early })
			end
			stage.tap(killer, "attack")
			test.play(0.3)
			test.equal(world.count("maul_arc"), if case.casts then 1 else 0)
			test.play(4)
			test.equal(prey.hp, 100 - (if case.casts then content.stat("maul", "damage") else 0))
		end)
	end
end
