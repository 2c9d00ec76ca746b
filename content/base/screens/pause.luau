--!strict
-- The menu of any match. A game adds to it with a behaviour, or with a screen of a higher order.

local ui = require("@scripts/ui/widgets")

local pause = {}

local resume = ui.closes("pause")

--- The words for leaving, which leads to a game's own title if that is a `home` screen.
local function way_home(): string
	for _, screen in content.list({ kind = "Screen" }) do
		if screen.home and screen.id ~= "base:hall" then
			return text("text_to_title")
		end
	end
	return text("text_to_hall")
end

function pause.draw(self: Screen): Widget
	return ui.dialog(
		self.age,
		ui.frame({
			width = 340,
			gap = 10,
			align = "stretch",
			ui.heading({ text = text("text_paused"), size = 32, padding = 8, colour = ui.theme.accent }),
			ui.button({ text = text("text_resume"), shortcut = "toggle_pause", press = resume }),
			ui.button({
				text = text("text_settings"),
				press = ui.opens("settings"),
			}),
			ui.button({
				text = text("text_mods"),
				press = ui.opens("mods"),
			}),
			ui.button({ text = text("text_restart"), press = app.restart }),
			ui.button({ text = way_home(), press = app.home }),
			app.suspends and ui.label({ text = text("text_kept"), align = "centre", colour = ui.theme.dim }),
			ui.shortcut("back", resume),
		})
	)
end

return pause
