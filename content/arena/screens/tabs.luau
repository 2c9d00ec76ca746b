--!strict
-- The balance, the gear and the two panels' toggles. The lobby shows them, as do the panels, being modal.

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
		ui.row({
			anchor = "top_right",
			keys.cap(keys.name("open_settings")),
			style.icon_button({
				sprite = "gear_icon",
				shortcut = "open_settings",
				press = function()
					app.open("settings")
				end,
			}),
		}),
		tab("shop", "bottom_left", "coin_icon"),
		tab("inventory", "bottom_right", "bag_icon"),
	}
end
