-- Each plays a real match under a bot, which knows it only by its hints.
local SIGNS = {
	trapper = "used_set_snare",
	wisp = "used_blink",
	statue = "kills",
	butcher = "hooked",
	listener = "heard",
	duellist = "used_parry",
	conjurer = "used_vanish",
	twin = "shared",
}

for character, metric in SIGNS do
	-- With few survivors, each is sure to meet the Killer.
	local scene = { mode = "arena:hunt", character = character, bot = true, options = { survivors = 3 } }
	test.case(`a bot plays the {character}`, scene, function()
		test.wait(function()
			return world.metric(metric) > 0
		end, 300)
	end)
end
