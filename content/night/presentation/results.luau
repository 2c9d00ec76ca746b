--!strict
-- Victory or defeat.

local flourish = require("./flourish")
local ui = require("@scripts/ui/widgets")

local results = {}

function results.draw(self: Screen): Widget?
	if not world.outcome then
		return nil
	end
	local ending = self.params.endings[world.outcome] or self.params.endings.loss
	local age = flourish.since(self, true, ending.jingle) - self.params.delay
	if age < 0 then
		return {}
	end
	local guarded = age < self.params.guard
	return flourish.occasion(
		age,
		ending.light,
		nil,
		ui.frame({
			width = 680,
			padding = 32,
			align = "stretch",
			outline = ending.colour,
			{ height = 96, sprite = ending.icon },
			flourish.title(text(ending.title), ending.colour),
			ui.label({ text = text(ending.line), align = "centre" }),
			ui.row({
				gap = 12,
				flourish.figure("text_time", ui.clock(world.time)),
				flourish.figure("text_kills", world.metric("kills")),
				flourish.figure("text_level_reached", world.metric("level")),
			}),
			ui.row({
				gap = 12,
				ui.button({ width = 302, text = text("base:text_restart"), disabled = guarded, press = app.restart }),
				ui.button({
					width = 302,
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
