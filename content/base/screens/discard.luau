--!strict
-- Asks before the suspended match `args.id` is thrown away. The focus starts on the safe answer.

local suspended = require("@scripts/ui/suspended")
local ui = require("@scripts/ui/widgets")

local discard = {}

local close = ui.closes("discard")

local function question(match: suspended.Match): Widget
	local function confirm()
		app.discard(match.id)
		close()
	end
	return ui.frame({
		width = 520,
		align = "stretch",
		ui.heading({ text = text("text_discard_ask"), size = 24, colour = ui.theme.accent }),
		ui.heading({ text = `{match.name} {ui.clock(match.seconds)}` }),
		ui.label({ text = text("text_discard_line"), align = "centre", colour = ui.theme.dim }),
		ui.row({
			gap = 12,
			ui.button({ text = text("text_cancel"), width = 230, shortcut = "back", press = close }),
			ui.button({ text = text("text_discard"), width = 230, colour = ui.theme.danger, press = confirm }),
		}),
	})
end

function discard.draw(self: Screen): Widget?
	for _, match in app.suspended do
		if match.id == self.args.id then
			return ui.dialog(self.age, question(match))
		end
	end
	close()
	return nil
end

return discard
