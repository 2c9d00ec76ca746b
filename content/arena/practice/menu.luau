--!strict
-- Edits a copy of the room's options. Closing it starts the room afresh, if anything has changed.

local kit = require("../screens/kit")
local loadout = require("../perks/loadout")
local practice = require("./practice")
local profile = require("../screens/profile")
local style = require("../screens/style")
local ui = require("@scripts/ui/widgets")

type Draft = { character: string, options: practice.Options, changed: boolean?, reading: string? }

local menu = {}

local function tile(def: Def, chosen: boolean, draft: Draft, change: () -> ()): Widget
	return style.choice(chosen, {
		id = def.id,
		width = 94,
		padding = 4,
		padding_x = 0,
		autofocus = def.id == draft.character,
		press = function()
			change()
			draft.changed = true
		end,
		{ height = 42, justify = "centre", style.picture(def, if def.kind == "Character" then 40 else 42) },
		ui.label({ text = text(def.id), align = "centre" }),
	})
end

local function characters(draft: Draft): Widget
	local row = ui.row({ wrap = true, gap = 4 })
	for _, side in profile.SIDES do
		for _, def in profile.wares("Character", side) do
			table.insert(
				row,
				tile(def, def.id == draft.character, draft, function()
					if side ~= loadout.side(draft.character) then
						draft.options.perks, draft.options.partner = profile.perks(side), nil
					end
					draft.character = def.id
				end)
			)
		end
	end
	return row
end

local function perks(draft: Draft, side: string): Widget
	local row, worn = ui.row({ wrap = true, gap = 4 }), draft.options.perks or {}
	for _, def in profile.wares(nil, loadout.tag(side)) do
		local button = tile(def, table.find(worn, def.id) ~= nil, draft, function()
			draft.options.perks, draft.reading = loadout.toggle(worn, def.id, side), def.id
		end)
		button.width = 143
		table.insert(row, button)
	end
	return row
end

local function partners(draft: Draft, side: string): Widget
	local row, options = ui.row({ wrap = true, gap = 4 }), draft.options
	local function add(def: Def, partner: string?)
		local button = tile(def, options.partner == partner, draft, function()
			options.partner = partner
		end)
		button.width = 121
		table.insert(row, button)
	end
	local kills = side == "killer"
	add(content.get(content.get("practice").params.bodies[if kills then "survivors" else "killer"]), nil)
	for _, def in profile.wares("Character", if kills then "survivor" else "killer") do
		add(def, def.id)
	end
	return row
end

local function switch(draft: Draft, words: string, off: string): Widget
	local options: any = draft.options
	return style.choice(not options[off], {
		text = text(if options[off] then "text_switched_off" else "text_switched_on", { name = text(words) }),
		width = 440,
		padding = 8,
		press = function()
			options[off], draft.changed = not options[off], true
		end,
	})
end

function menu.start(self: Screen)
	self.state = { character = (app.seat :: Seat).character, options = table.clone(world.options) }
end

function menu.draw(self: Screen): Widget
	local draft: Draft = self.state
	local side = loadout.side(draft.character)
	local function close()
		if draft.changed then
			app.play("practice", { character = draft.character, options = draft.options })
		else
			app.close("practice_menu")
		end
	end
	local function heading(words: string): Widget
		return ui.label({ text = text(words), bold = true, colour = style.lilac })
	end
	local header = style.header("practice", close)
	table.insert(header, 2, ui.label({ text = text("text_nothing_earned"), colour = style.dim }))
	return ui.dialog(
		self.age,
		style.panel({
			width = 920,
			height = 568,
			padding = 16,
			gap = 8,
			header,
			ui.column({
				grow = 1,
				scroll = true,
				gap = 6,
				align = "stretch",
				heading("text_you_play"),
				characters(draft),
				heading("text_against"),
				partners(draft, side),
				heading("text_perks"),
				perks(draft, side),
				draft.reading ~= nil and kit.ability(content.get(draft.reading)),
			}),
			ui.row({ switch(draft, "text_hitboxes", "no_hitboxes"), switch(draft, "text_cooldowns", "no_cooldowns") }),
			ui.row({
				style.button({
					text = text("practice_reset"),
					width = 291,
					padding = 8,
					press = function()
						app.order("arena:reset")
						close()
					end,
				}),
				style.button({
					text = text("text_to_lobby"),
					width = 290,
					padding = 8,
					press = function()
						app.play("lobby")
					end,
				}),
				style.button({
					text = text("text_done"),
					width = 291,
					padding = 8,
					fill = style.blood,
					outline = style.red,
					press = close,
				}),
			}),
		})
	)
end

return menu
