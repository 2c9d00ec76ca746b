--!strict
-- The HUD.

local ui = require("@scripts/ui/widgets")

local purse = {}

function purse.draw(_self: Screen): Widget
	local wave = text("wave", { wave = world.metric("wave"), waves = world.match.params.waves })
	return ui.over_view({
		outline = ui.theme.border,
		ui.column({
			anchor = "top",
			padding = 12,
			ui.heading({ text = ui.clock(math.max(world.match:get("ends") - world.time, 0)), size = 32 }),
			ui.label({ text = wave }),
			ui.heading({ text = text("coins", { coins = world.metric("coins") }), colour = ui.theme.accent }),
		}),
	})
end

return purse
