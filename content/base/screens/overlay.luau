--!strict
-- Over every scene: toasts, and the keys that always work.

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

function overlay.draw(self: Screen): Widget
	return {
		toasts(self.params.toast_seconds),
		ui.shortcut("toggle_mute", buttons.toggle_mute),
		ui.shortcut("toggle_fullscreen", buttons.toggle_fullscreen),
	}
end

return overlay
