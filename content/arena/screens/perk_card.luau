--!strict
-- A perk as one button, for the shop and the loadout. It buys the perk, or else puts it on or takes it off.

local facts = require("./facts")
local keys = require("./keys")
local kit = require("./kit")
local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local function standing(perk: Def, worn: boolean): Widget
	if profile.owns(perk) then
		return ui.heading({
			text = text(if worn then "text_equipped" else "text_owned"),
			colour = if worn then style.gold else style.green,
		})
	end
	local price = style.coins(profile.price(perk), 16)
	table.insert(price, 1, ui.label({ text = text("text_buy") }))
	price.opacity = if profile.coins() < profile.price(perk) then 0.5 else 1
	return price
end

return function(perk: Def, side: string, width: number?): Widget
	local owned, worn = profile.owns(perk), table.find(profile.perks(side), perk.id) ~= nil
	local picture = style.picture(perk, 56)
	picture.opacity = if owned then 1 else 0.55
	return style.choice(worn, {
		id = `{side} {perk.id}`,
		width = width,
		row = true,
		gap = 10,
		padding = 8,
		padding_x = 10,
		fill = "#2a1450",
		press = function()
			if owned then
				profile.toggle_perk(perk, side)
			else
				profile.buy(perk)
			end
		end,
		picture,
		ui.column({
			grow = 1,
			gap = 0,
			align = "stretch",
			ui.row({
				height = 28,
				perk.action and keys.cap(keys.name(perk.action)),
				ui.heading({ text = text(perk.id), align = "start", grow = 1 }),
				standing(perk, worn),
			}),
			ui.label({ text = facts.description(perk), colour = style.dim }),
			kit.figures(perk),
		}),
	})
end
