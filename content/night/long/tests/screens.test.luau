local support = require("./support.test")

local hero = support.hero
local level_up = support.level_up
local quiet = support.quiet
local raise = support.raise
local sees = support.sees

test.case("the controls are named at the start, and then make way", quiet(), function()
	assert(sees("Move: "), "there is no hint")
	test.play(7)
	assert(not sees("Move: "), "the hint stayed")
end)

test.case("a tip is shown once", quiet(), function()
	local function finds_a_tip()
		world.spawn("soul", { at = hero().pos + vec(150, 0) })
		test.draw()
		return sees("Gather gems")
	end
	test.play(7)
	assert(finds_a_tip(), "there is no tip")
	test.play(5)
	assert(not finds_a_tip(), "it came again")
end)

test.case(
	"a weapon's card hints at its evolution without giving the passive away",
	quiet({ defs = [[Patch(id: "night:whip", weight: 1e9)]] }),
	function()
		level_up()
		assert(sees("Thorn Whip") and sees("?"), "there is no hint")
	end
)

test.case(
	"the results name the slayer, each weapon's damage, what was unlocked and what is near",
	quiet({ set = { "night:long_results.params.delay=0" } }),
	function()
		hero().hp = 1
		raise("black_knight", vec(100, 0))
		test.wait(function()
			return world.outcome
		end)
		for _, words in { "Slain by: Black Knight", "Silver Stakes Lv.1", "Sister Orla", "Finish 2 runs", "seed 1" } do
			assert(sees(words), `"{words}" is not shown`)
		end
	end
)
