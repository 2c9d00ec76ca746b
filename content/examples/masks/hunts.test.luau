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
	test.case(`a bot plays the {character}`, { mode = "arena:hunt", character = character, bot = true }, function()
		-- All start together, or a survivor might never meet the Killer.
		for _, seat in world.seats do
			seat.entity.pos = world.seats[1].entity.pos
		end
		test.wait(function()
			return world.metric(metric) > 0
		end, 300)
	end)
end
