--!strict
-- Over every scene: toasts, the stick that appears under a finger, and the keys that always work.

local buttons = require("./buttons")
local ui = require("@scripts/ui/widgets")

local overlay = {}

local function toasts(seconds: number): Widget
	local list = ui.column({ anchor = "bottom", y = -84 })
	for _, notice in app.notices do
		if notice.age < seconds then
			table.insert(
				list,
				ui.panel({
					padding = 10,
					padding_x = 16,
					outline = ui.theme.accent,
					opacity = math.min(notice.age * 8, (seconds - notice.age) * 2, 1),
					ui.label({ text = notice.text }),
				})
			)
		end
	end
	return list
end

local function stick(): Widget?
	local held = app.stick
	if not held then
		return nil
	end
	local reach, knob = held.reach, held.lean * held.reach
	return {
		anchor = "top_left",
		x = held.at.x - reach,
		y = held.at.y - reach,
		width = reach * 2,
		height = reach * 2,
		shape = "circle",
		fill = "#ffffff14",
		outline = "#ffffff50",
		{
			anchor = "centre",
			x = knob.x,
			y = knob.y,
			width = reach,
			height = reach,
			shape = "circle",
			fill = "#ffffff70",
		},
	}
end

function overlay.draw(self: Screen): Widget
	return {
		toasts(self.params.toast_seconds),
		ui.shortcut("toggle_mute", buttons.toggle_mute),
		ui.shortcut("toggle_fullscreen", buttons.toggle_fullscreen),
		stick(),
	}
end

return overlay
