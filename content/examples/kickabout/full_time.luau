--!strict

local ui = require("@scripts/ui/widgets")

local full_time = {}

function full_time.draw(self: Screen): Widget
	local outcome = world.outcome
	local verdict = if outcome == "draw" then text("draw") else text("wins", { side = text(outcome) })
	return ui.dialog(
		self.age,
		ui.panel({
			width = 420,
			align = "stretch",
			ui.heading({ text = verdict, size = 48, colour = ui.theme.accent }),
			ui.heading({ text = `{world.metric("goals_blue")} : {world.metric("goals_red")}`, size = 32 }),
			ui.label({ text = text("record", { wins = app.saved("wins") or 0 }), align = "centre" }),
			ui.button({ text = text("base:text_restart"), press = app.restart }),
			ui.button({ text = text("base:text_to_hall"), shortcut = "base:back", press = app.home }),
		})
	)
end

return full_time
