--!strict
-- Victory or defeat.

local ui = require("@scripts/ui/widgets")

local results = {}

local ENDINGS = {
	win = {
		title = "text_won",
		line = "text_won_line",
		icon = "icon_sun",
		colour = "#f6c453",
		jingle = "victory_jingle",
	},
	loss = {
		title = "text_lost",
		line = "text_lost_line",
		icon = "icon_skull",
		colour = "#e74c3c",
		jingle = "defeat_jingle",
	},
}

local function figure(label: string, value: string): Widget
	return ui.column({
		width = 188,
		padding = 12,
		gap = 4,
		corner = 6,
		fill = ui.theme.track,
		ui.label({ text = text(label), colour = ui.theme.dim }),
		ui.heading({ text = value, size = 24 }),
	})
end

function results.draw(self: Screen): Widget?
	if not world.outcome then
		return nil
	end
	local ending = if world.outcome == "win" then ENDINGS.win else ENDINGS.loss
	if not self.state.since then
		self.state.since = app.time
		app.sound(ending.jingle)
	end
	local age = app.time - self.state.since - self.params.delay
	if age < 0 then
		return {}
	end
	local guarded = age < self.params.guard
	return ui.dialog(
		age,
		ui.panel({
			padding = 32,
			outline = ending.colour,
			{ width = 96, height = 96, sprite = ending.icon, glow = ending.colour .. "50" },
			ui.heading({ text = text(ending.title), size = 48, colour = ending.colour }),
			ui.label({ text = text(ending.line) }),
			ui.row({
				gap = 12,
				padding = 8,
				padding_x = 0,
				figure("text_time", ui.clock(world.time)),
				figure("text_kills", tostring(world.metric("kills"))),
				figure("text_level_reached", tostring(world.metric("level"))),
			}),
			ui.row({
				gap = 12,
				ui.button({ width = 288, text = text("base:text_restart"), disabled = guarded, press = app.restart }),
				ui.button({
					width = 288,
					text = text("base:text_to_hall"),
					disabled = guarded,
					shortcut = "base:back",
					press = app.home,
				}),
			}),
		})
	)
end

return results
