--!strict
-- What a dead player has in place of the slots.

local keys = require("../keys")
local ui = require("@scripts/ui/widgets")
local watching = require("./watching")

return function(watch: watching.Watch, params: any, state: any): Widget
	local function cycle(step: number, action: string, words: string): Widget
		return keys.button({
			shortcut = action,
			padding = 8,
			padding_x = 12,
			press = function()
				state.seat = watching.living(watch.roster, state.seat + step, step)
			end,
		}, words)
	end
	local function hurry()
		state.speed = state.speed % #params.speeds + 1
		app.set_speed(params.speeds[state.speed])
	end
	return {
		anchor = "fill",
		fill = "#80808830",
		not world.outcome and ui.column({
			anchor = "bottom",
			y = -16,
			ui.heading({ text = text("text_spectating"), size = 32, colour = "#d8d8e0" }),
			ui.row({
				cycle(-1, "base:left", "<"),
				ui.heading({ text = text(watch.roster[state.seat].character), width = 180 }),
				cycle(1, "base:right", ">"),
			}),
			keys.button(
				{ shortcut = "sprint", padding = 8, press = hurry },
				text("text_fast_forward", { times = params.speeds[state.speed] })
			),
		}),
	}
end
