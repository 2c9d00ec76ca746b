local support = require("../support.test")

local function fire(at, seconds)
	test.input({ aim = at.pos, hold = { "fire" } })
	test.play(seconds)
	test.input({ aim = at.pos })
	test.step()
end

test.case("the revolver shoots where it is aimed, and harder when charged", function()
	support.hero_with("revolver")
	local near, aimed_at = support.dummy(50), support.dummy(0, -100)
	fire(aimed_at, 2)
	test.play(0.5)
	test.equal({ near.hp, aimed_at.hp }, { 1000, 940 })
end)

test.case("the revolver holds six rounds, and takes time to reload", function()
	local _, revolver = support.hero_with("revolver")
	local dummy = support.dummy(100)
	for _ = 1, 8 do
		fire(dummy, 0.05)
	end
	test.play(1)
	test.near(dummy.hp, 1000 - 6 * 22, 0.01)
	test.equal(revolver:get("rounds"), 0)
	test.play(0.6)
	test.equal(revolver:get("rounds"), 6)
end)

local classic = { mode = "night:classic", seats = { {}, {} }, set = { "night:classic.waves=Delete" } }

test.case("the button reloads its own player's revolver, unless that is full", classic, function()
	local mine, theirs = world.seats[1].entity:attach("revolver"), world.seats[2].entity:attach("revolver")
	test.order("armoury:reload")
	test.equal(mine:get("rounds"), 6)
	mine:set("rounds", 2)
	theirs:set("rounds", 2)
	test.press("Reload")
	test.equal({ mine:get("rounds"), theirs:get("rounds") }, { 0, 2 })
	test.play(1.7)
	test.equal(mine:get("rounds"), 6)
end)
