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
		local player = world.seats[1].entity
		-- A Killer might otherwise lose the match without felling anyone.
		for _, foe in if player.team == "killer" then world.find({ of = player, side = "foes" }) else {} do
			foe.hp = 10
		end
		test.wait(function()
			-- A survivor might otherwise never meet the Killer.
			for _, seat in if player.team == "survivors" and world.tick % 180 == 0 then world.seats else {} do
				if seat.entity then
					seat.entity.pos = player.pos
				end
			end
			return world.metric(metric) > 0
		end, 300)
	end)
end
