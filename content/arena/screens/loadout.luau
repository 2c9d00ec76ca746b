--!strict
-- The perks that each side brings.

local kit = require("./kit")
local loadout = require("../perks/loadout")
local perk_card = require("./perk_card")
local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local screen = {}

local function close()
	app.close("loadout")
end

local function sides(state: any): Widget
	local row = ui.row({})
	for _, side in profile.SIDES do
		table.insert(
			row,
			style.choice(side == state.side, {
				row = true,
				width = 170,
				padding = 8,
				padding_x = 6,
				gap = 4,
				autofocus = side == state.side,
				fill = if side == "killer" then style.blood else style.navy,
				press = function()
					state.side = side
				end,
				style.picture(profile.character(side), 40),
				ui.heading({ text = text(`text_{side}`), grow = 1 }),
			})
		)
	end
	return row
end

local function slots(worn: { Def }): Widget
	local row = ui.row({ gap = 6 })
	for slot = 1, loadout.slots() do
		local perk = worn[slot]
		table.insert(row, {
			width = 56,
			height = 56,
			padding = 7,
			line = 3,
			fill = if perk then style.violet else style.night,
			outline = if perk then style.gold else style.grey,
			perk and style.picture(perk, 42),
		})
	end
	return row
end

function screen.start(self: Screen)
	self.state.side = profile.side()
end

function screen.draw(self: Screen): Widget
	local side, worn = self.state.side, {}
	for _, id in profile.perks(side) do
		table.insert(worn, content.get(id))
	end
	local grid = ui.row({ wrap = true, align = "stretch", justify = "centre" })
	for _, perk in profile.wares(nil, loadout.tag(side)) do
		table.insert(grid, perk_card(perk, side, 436))
	end
	local header = style.header("open_loadout", close)
	table.insert(header, 2, style.coins(profile.coins(), 16))
	return ui.dialog(
		self.age,
		style.panel({
			width = 920,
			height = 640,
			padding = 16,
			gap = 10,
			header,
			ui.row({ sides(self.state), { grow = 1 }, slots(worn) }),
			ui.label({ text = text("text_loadout_rule", { slots = loadout.slots() }), colour = style.dim }),
			ui.column({ grow = 1, scroll = true, align = "stretch", grid, kit.glossary(worn) }),
			ui.shortcut("open_loadout", close),
		})
	)
end

return screen
