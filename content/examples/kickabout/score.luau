--!strict

local ui = require("@scripts/ui/widgets")

local score = {}

local function goals(player: string): Widget
	local def = content.get(player)
	return ui.heading({
		text = tostring(world.metric(`goals_{def.team}`)),
		size = 32,
		width = 48,
		colour = def.look.fill,
	})
end

function score.draw(_self: Screen): Widget
	if world.outcome and not app.is_open("full_time") then
		app.open("full_time")
	end
	local clock = ui.heading({ text = ui.clock(math.max(world.match:get("ends") - world.time, 0)), size = 24 })
	local player = (app.seat :: Seat).entity
	return {
		ui.panel({ anchor = "top", y = 8, row = true, padding = 8, goals("blue"), clock, goals("red") }),
		player and ui.label({ world = player, anchor = "bottom", y = -24, text = text("you") }),
	}
end

return score
