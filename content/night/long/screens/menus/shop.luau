--!strict
-- Boons: permanent upgrades, bought with gold and refunded in full.

local figures = require("../figures")
local page = require("./page")
local parts = require("../parts")
local profile = require("../../profile")
local ui = require("@scripts/ui/widgets")

local shop = {}

local function tile(boon: Def, purse: number, lock: Def?): Widget
	local ranks, most = profile.ranks(app.saved), boon.max_level or 1
	local rank = math.min(ranks[boon.id] or 0, most)
	local price, full = profile.price(boon, rank + 1), rank == most
	local affordable = not lock and not full and price <= purse
	local cost = if full then parts.note({ text = text("text_max") }) else parts.gold(price, 16)
	cost.opacity = if affordable or full then 1 else 0.6
	local pips = parts.pips(boon, rank, 12)
	pips.justify = "start"
	return ui.button({
		row = true,
		width = 304,
		height = 128,
		padding = 6,
		padding_x = 6,
		gap = 10,
		fill = if affordable then nil else ui.theme.panel,
		sound = if affordable then "coin_sound" else "denied_sound",
		press = function()
			if affordable then
				ranks[boon.id] = rank + 1
				app.save("long_boons", ranks)
			end
		end,
		ui.column({
			width = 88,
			height = 116,
			justify = "centre",
			fill = ui.theme.track,
			parts.lockable(boon.icon, 64, lock),
			not lock and cost,
		}),
		ui.column({
			width = 188,
			gap = 4,
			align = "stretch",
			ui.label({ text = text(boon.id), bold = true }),
			not lock and pips,
			if lock
				then parts.goal(lock, profile.records(app.saved))
				else figures.of_level(boon, math.min(rank + 1, most), full),
		}),
	})
end

function shop.draw(_self: Screen): Widget
	local purse, locks = profile.purse(app.saved), profile.locks(profile.records(app.saved))
	local tiles = ui.row({ wrap = true, gap = 10, justify = "centre" })
	for _, boon in content.list({ tag = "long_boon" }) do
		table.insert(tiles, tile(boon, purse, locks[boon.id]))
	end
	local refund = ui.button({
		text = text("text_refund"),
		press = function()
			app.save("long_boons", {})
		end,
	})
	return page("text_boons", tiles, { refund }, ui.closes("long_shop"))
end

return shop
