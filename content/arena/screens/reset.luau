--!strict
-- Asks before the profile is erased. The focus starts on the safe answer.

local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local reset = {}

local function close()
	app.close("reset")
end

local function erase()
	profile.reset()
	close()
end

function reset.draw(self: Screen): Widget
	return ui.dialog(
		self.age,
		style.panel({
			width = 480,
			outline = style.red,
			ui.heading({ text = text("text_reset"), size = 24, colour = style.red }),
			ui.label({ text = text("text_reset_warning"), align = "centre" }),
			ui.row({
				style.button({ text = text("text_cancel"), grow = 1, shortcut = "base:back", press = close }),
				style.button({
					text = text("text_erase"),
					grow = 1,
					fill = style.blood,
					outline = style.red,
					press = erase,
				}),
			}),
		})
	)
end

return reset
