--!strict
-- The passive perks. An active one is among the slots.

local kit = require("../kit")
local style = require("../style")
local ui = require("@scripts/ui/widgets")

return function(eye: Entity): Widget
	local list = ui.row({ anchor = "bottom_left", x = 12, y = -30, gap = 4 })
	for _, perk in eye:attachments() do
		if kit.is_perk(perk.def) and not perk.def.action then
			table.insert(list, {
				padding = 6,
				fill = style.veil,
				outline = if perk.cooling > 0 then style.grey else style.purple,
				style.picture(perk.def, 28),
				ui.cooldown(perk.cooling / perk.cooldown),
			})
		end
	end
	return list
end
