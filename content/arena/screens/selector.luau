--!strict
-- Ready Up: a side, then a character, and how the match is filled.

local kit = require("./kit")
local profile = require("./profile")
local setup = require("./setup")
local style = require("./style")
local suspended = require("@scripts/ui/suspended")
local ui = require("@scripts/ui/widgets")

local selector = {}

local function close()
	app.close("selector")
end

local function saves(key: string, value: Data): () -> ()
	return function()
		app.save(key, value)
	end
end

local function sides(): Widget
	local row = ui.row({ align = "stretch" })
	for _, side in profile.SIDES do
		local kills, chosen = side == "killer", side == profile.side()
		table.insert(
			row,
			style.choice(chosen, {
				width = 420,
				padding = 8,
				autofocus = chosen,
				fill = if kills then style.blood else style.navy,
				press = saves("side", side),
				ui.heading({ text = text(`text_{side}`), size = 24, colour = if kills then style.red else style.blue }),
				ui.label({ text = text(`text_{side}_goal`) }),
			})
		)
	end
	return row
end

local function characters(side: string, worn: Def): Widget
	local row = ui.row({ wrap = true, justify = "centre" })
	for _, def in profile.owned("Character", side) do
		table.insert(
			row,
			style.choice(def.id == worn.id, {
				id = def.id,
				row = true,
				width = 132,
				gap = 4,
				padding = 4,
				padding_x = 6,
				press = saves(side, def.id),
				style.picture(def, 40),
				ui.label({ text = text(def.id) }),
			})
		)
	end
	return row
end

function selector.draw(self: Screen): Widget
	local side = profile.side()
	local worn = profile.character(side)
	return ui.dialog(
		self.age,
		style.panel({
			width = 880,
			height = 696,
			padding = 16,
			gap = 10,
			style.header("ready_up", close),
			sides(),
			{ grow = 1, scroll = true, gap = 10, align = "stretch", characters(side, worn), kit.character(worn) },
			setup(),
			suspended.of("hunt") ~= nil
				and ui.label({ text = text("base:text_replaces"), align = "centre", colour = style.gold }),
			style.button({
				text = text("start_match"),
				size = 24,
				padding = 8,
				fill = style.blood,
				outline = style.red,
				press = profile.start_match,
			}),
			ui.shortcut("ready_up", close),
		})
	)
end

return selector
