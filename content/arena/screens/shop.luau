--!strict
-- A card for every Character and perk with the tag of a side, so a mod's is on sale as soon as it has a `price`.

local kit = require("./kit")
local loadout = require("../perks/loadout")
local perk_card = require("./perk_card")
local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local STARS = 5
local COLUMNS = 3

local function stars(def: Def): Widget
	local row, difficulty = ui.row({ gap = 0, justify = "centre" }), math.round(content.stat(def, "difficulty"))
	for star = 1, STARS do
		table.insert(row, ui.icon("star_icon", 21, if star <= difficulty then style.gold else style.grey))
	end
	return row
end

-- The focus starts on something to buy only in the first row, where it can't be scrolled out of sight.
local function deal(def: Def, side: string, place: number): Widget
	local owned = profile.owns(def)
	local equipped = owned and profile.character(side).id == def.id
	local dull = equipped or not owned and profile.coins() < profile.price(def)
	return style.button({
		text = text(if equipped then "text_equipped" elseif owned then "text_equip" else "text_buy"),
		padding = 6,
		padding_x = 0,
		autofocus = not owned and place <= COLUMNS,
		fill = if dull then style.night else nil,
		outline = if dull then style.grey else nil,
		colour = if dull then style.dim else nil,
		press = function()
			if owned then
				profile.equip(def, side)
			else
				profile.buy(def)
			end
		end,
	})
end

local function card(def: Def, side: string, place: number): Widget
	local kills = side == "killer"
	return ui.column({
		id = def.id,
		width = 160,
		padding = 8,
		gap = 2,
		align = "stretch",
		fill = style.night,
		outline = if kills then style.rust else "#3b4bb0",
		style.button({
			padding = 2,
			fill = if kills then "#3a0808" else style.indigo,
			outline = style.night,
			press = function()
				app.open("dossier", { character = def.id })
			end,
			style.picture(def, 60),
			ui.heading({ anchor = "top_right", padding = 4, text = "?", colour = style.dim }),
		}),
		ui.heading({ text = text(def.id), padding = 2 }),
		ui.label({ text = kit.role(def), align = "centre", colour = if kills then style.red else style.blue }),
		stars(def),
		ui.row({
			height = 30,
			justify = "centre",
			if profile.owns(def)
				then ui.heading({ text = text("text_owned"), colour = style.green })
				else style.coins(profile.price(def), 16),
		}),
		deal(def, side, place),
	})
end

local function characters(): Widget
	local grid = ui.row({ wrap = true, align = "start" })
	for _, side in profile.SIDES do
		for _, def in profile.wares("Character", side) do
			table.insert(grid, card(def, side, #grid + 1))
		end
	end
	return grid
end

local function perks(): Widget
	local list = ui.column({ align = "stretch" })
	for _, side in profile.SIDES do
		table.insert(list, style.side_heading(side))
		for _, perk in profile.wares(nil, loadout.tag(side)) do
			table.insert(list, perk_card(perk, side))
		end
	end
	return list
end

--- The shelf that `state` has open, and the tabs.
return function(state: { perks: boolean? }): (Widget, Widget)
	local function tab(words: string, shows_perks: boolean?): Widget
		return style.choice(state.perks == shows_perks, {
			text = text(words),
			width = 244,
			padding = 6,
			press = function()
				state.perks = shows_perks
			end,
		})
	end
	local tabs = ui.row({ padding_x = 6, tab("text_characters"), tab("text_perks", true) })
	return if state.perks then perks() else characters(), tabs
end
