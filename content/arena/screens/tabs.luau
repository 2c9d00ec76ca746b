--!strict
-- The balance, and the buttons that toggle the two panels. The lobby shows them, and so do the panels, being modal.

local keys = require("./keys")
local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

return function(toggle: (panel: string) -> ()): Widget
	local function tab(panel: string, anchor: string, icon: string): Widget
		return keys.button({
			anchor = anchor,
			padding = 8,
			padding_x = 12,
			shortcut = `open_{panel}`,
			press = function()
				toggle(panel)
			end,
			ui.icon(icon, 28),
		})
	end
	return {
		anchor = "centre",
		width = app.view.x - 32,
		height = app.view.y - 32,
		style.panel({ anchor = "top_left", padding = 4, padding_x = 12, style.coins(profile.coins(), 24) }),
		tab("shop", "bottom_left", "coin_icon"),
		tab("inventory", "bottom_right", "bag_icon"),
	}
end
