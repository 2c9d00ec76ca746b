--!strict
-- The countdown, and Last Man Standing.

local style = require("../style")
local ui = require("@scripts/ui/widgets")
local watching = require("./watching")

local function countdown(watch: watching.Watch, left: number): Widget
	local counting, fresh = left > 0, left % 1
	local goal = if watch.team == "killer" then "text_killer_goal" else "text_survivor_goal"
	return ui.column({
		anchor = "centre",
		y = -130,
		ui.heading({
			text = if counting then tostring(math.ceil(left)) else text("text_hunt"),
			size = 96,
			colour = if counting then style.white else style.red,
			shadow = style.violet,
			scale = 1 + fresh ^ 4 * 0.6,
			opacity = math.min(fresh * 4, 1),
		}),
		ui.label({
			text = `{text(world.map)} · {text(goal)}`,
			fill = style.veil,
			padding = 6,
		}),
	})
end

local function last_man(share: number): Widget
	return {
		anchor = "fill",
		{
			anchor = "fill",
			outline = style.red,
			line = 6,
			vignette = "#8b000090",
			opacity = 0.35 + style.pulse(1) * 0.65 * app.settings.flashes,
		},
		share < 1 and ui.heading({
			anchor = "centre",
			y = -130,
			width = app.view.x,
			padding = 20,
			text = text("text_last_man"),
			size = 56,
			fill = "#1a0000c0",
			colour = style.red,
			opacity = math.min(math.sin(share * math.pi) * 1.6, 1),
		}),
	}
end

return function(watch: watching.Watch, params: any): Widget
	local left, alone = world.match:get("starts") - world.time, world.match:get("last_man")
	return {
		anchor = "fill",
		left > -params.hunt and countdown(watch, left),
		alone and not world.outcome and last_man((world.time - alone.since) / params.last_man),
	}
end
