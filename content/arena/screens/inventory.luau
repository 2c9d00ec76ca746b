--!strict
-- What the player owns, with what is equipped marked.

local kit = require("./kit")
local loadout = require("../perks/loadout")
local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local function entry(def: Def, note: string, equipped: boolean, press: () -> ()): Widget
	return style.choice(equipped, {
		id = def.id,
		row = true,
		gap = 8,
		padding = 6,
		padding_x = 10,
		press = press,
		style.picture(def, if def.kind == "Character" then 48 else 42),
		{ grow = 1, ui.label({ text = text(def.id), bold = true }), ui.label({ text = note, colour = style.dim }) },
		equipped and ui.label({ text = text("text_equipped"), colour = style.gold }),
	})
end

return function(): Widget
	local list = ui.column({ align = "stretch" })
	for _, side in profile.SIDES do
		table.insert(list, style.side_heading(side))
		local worn = profile.character(side)
		for _, def in profile.owned("Character", side) do
			table.insert(
				list,
				entry(def, kit.role(def), def.id == worn.id, function()
					profile.equip(def, side)
				end)
			)
		end
		for _, perk in profile.owned(nil, loadout.tag(side)) do
			table.insert(
				list,
				entry(perk, text("text_perk"), table.find(profile.perks(side), perk.id) ~= nil, function()
					profile.toggle_perk(perk, side)
				end)
			)
		end
	end
	return list
end
