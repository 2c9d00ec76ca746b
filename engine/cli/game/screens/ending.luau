--!strict
-- The win and the loss.

local style = require("./style")
local ui = require("@scripts/ui/widgets")

local ending = {}

function ending.draw(self: Screen): Widget?
	if not world.outcome then
		return nil
	end
	local won = world.outcome == "win"
	if not self.state.ended then
		self.state.ended = self.age
		app.stop_music()
		app.sound(if won then "fanfare" else "dirge")
	end
	local age = self.age - self.state.ended - self.params.delay
	if age < 0 then
		return {}
	end
	local haul = { coins = world.metric("coins"), kills = world.metric("kills"), time = ui.clock(world.time) }
	return ui.dialog(
		age,
		ui.panel({
			corner = 0,
			padding = 40,
			style.label(markup(if won then "text_win" else "text_loss", { name = style.name() }), 48),
			style.label(markup("text_haul", haul)),
			style.button(text("text_again"), app.restart),
			style.button(text("text_to_title"), app.home),
		})
	)
end

return ending
