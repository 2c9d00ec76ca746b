--!strict
-- Back, pause, mute and fullscreen, in a corner of the match.

local buttons = require("./buttons")
local ui = require("@scripts/ui/widgets")

local toolbar = {}

function toolbar.draw(_self: Screen): Widget
	local paused = app.is_open("pause")
	return ui.column({
		anchor = "bottom_right",
		padding = 12,
		ui.icon_button({ sprite = "icon_back", press = app.home }),
		ui.icon_button({
			sprite = if paused then "icon_play" else "icon_pause",
			press = function()
				if paused then
					app.close("pause")
				else
					app.open("pause")
				end
			end,
		}),
		buttons.mute(),
		buttons.fullscreen(),
	})
end

return toolbar
