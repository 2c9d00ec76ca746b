-- One whole night, for a hero who can't be hurt.

-- Four of these end just after the Count has come.
local QUARTER = 286

test.case(
	"a choice comes every 15 to 30 seconds all night, and a thousand come with the Count",
	{ mode = "night:long", bot = true, set = { "night:hunter.damage_taken=0" } },
	function()
		for _ = 1, 4 do
			local before = world.metric("level")
			test.play(QUARTER)
			local gap = QUARTER / (world.metric("level") - before)
			assert(gap >= 15 and gap <= 30, `choices came {gap} seconds apart before {world.time}`)
		end
		test.equal(world.count("night:the_count"), 1)
		assert(world.metric("horde") >= 1000, `the horde was at most {world.metric("horde")}`)
		test.wait(function()
			return world.outcome == "win"
		end, 60)
	end
)
