--!strict
-- Boons: permanent upgrades, bought with gold and refunded in full.

local figures = require("./figures")
local parts = require("./parts")
local profile = require("../profile")
local ui = require("@scripts/ui/widgets")

local shop = {}

local function tile(boon: Def, purse: number, lock: Def?): Widget
	local ranks = profile.ranks(app.saved)
	local most = boon.max_level or 1
	local rank = math.min(ranks[boon.id] or 0, most)
	local price, full = profile.price(boon, rank + 1), rank == most
	local affordable = not lock and not full and price <= purse
	local cost = if full then parts.note({ text = text("text_max") }) else parts.gold(price, 16)
	cost.opacity = if affordable or full then 1 else 0.5
	return ui.button({
		width = 306,
		height = 126,
		padding = 8,
		padding_x = 12,
		gap = 2,
		align = "stretch",
		fill = if affordable then nil else ui.theme.panel,
		sound = if affordable then "coin_sound" else "denied_sound",
		press = function()
			if affordable then
				ranks[boon.id] = rank + 1
				app.save("long_boons", ranks)
			end
		end,
		ui.row({
			parts.icon(boon.icon, 48, lock),
			{ grow = 1, gap = 6, ui.label({ text = text(boon.id), bold = true }), parts.pips(rank, most) },
			not lock and cost,
		}),
		if lock
			then parts.note({ text = text("text_locked", { goal = parts.goal(lock) }) })
			else figures.of_level(boon, math.min(rank + 1, most)),
	})
end

function shop.draw(_self: Screen): Widget
	local purse, locks = profile.purse(app.saved), profile.locks(profile.records(app.saved))
	local tiles = ui.row({ wrap = true, gap = 12, justify = "centre" })
	for _, boon in content.list({ tag = "long_boon" }) do
		table.insert(tiles, tile(boon, purse, locks[boon.id]))
	end
	local refund = ui.button({
		text = text("text_refund"),
		press = function()
			app.save("long_boons", {})
		end,
	})
	return parts.page("text_boons", purse, { scroll = true, align = "stretch", tiles }, { refund }, function()
		app.close("long_shop")
	end)
end

return shop
