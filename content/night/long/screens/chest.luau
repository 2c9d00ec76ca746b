--!strict
-- A chest's prizes, turned up one by one.

local deck = require("../rules/deck")
local parts = require("./parts")
local ui = require("@scripts/ui/widgets")

local chest = {}

local function prize(card: deck.Card): Widget
	local row = ui.row({ gap = 14, padding = 8, padding_x = 14, corner = 6, fill = ui.theme.track })
	local def = if card.id and content.has(card.id) then content.get(card.id) else nil
	if not def then
		table.insert(row, parts.icon("purse_art", 48))
		table.insert(row, parts.gold(card.amount or 0))
		return row
	end
	local evolved = card.card == "evolve"
	local shown = if evolved then content.get(def.into) else def
	local level = card.level or 1
	row.outline = if evolved then parts.EVOLVED else nil
	table.insert(row, parts.icon(shown.icon, 48))
	table.insert(row, {
		grow = 1,
		gap = 2,
		ui.label({ text = text(shown.id), bold = true, colour = row.outline }),
		parts.note({
			text = text(if evolved then shown.description else "text_upgrade", { from = level - 1, to = level }),
		}),
	})
	table.insert(row, if evolved then parts.recipe(def, 32) else parts.pips(level, def.max_level))
	return row
end

function chest.draw(self: Screen): Widget?
	local offer = (app.seat :: Seat).pending
	if not offer or offer.kind ~= "chest" or world.outcome then
		return nil
	end
	local params, haul = self.params, offer.options[1]
	local evolves = haul.prizes[1].card == "evolve"
	local age = parts.since(self, offer.number, if evolves then "evolve_sound" else "chest_sound")
	local list = ui.column({ align = "stretch", gap = 6 })
	for index, card in haul.prizes do
		local row, shown = prize(card), math.clamp((age - index * params.beat) * 6, 0, 1)
		row.opacity, row.scale = shown, 1.2 - shown * 0.2
		table.insert(list, row)
	end
	local colour = if evolves then parts.EVOLVED else ui.theme.accent
	return ui.dialog(
		age,
		ui.panel({
			width = 680,
			gap = 10,
			align = "stretch",
			outline = colour,
			{
				height = 96,
				sprite = if age < params.beat then "chest_art" else "open_chest_art",
				glow = colour .. "30",
			},
			ui.heading({ text = text(if evolves then "text_evolved" else "text_treasure"), size = 32, colour = colour }),
			list,
			{ align = "centre", parts.gold(haul.gold) },
			ui.button({
				text = text("text_take"),
				disabled = age < params.guard,
				press = function()
					app.answer(1)
				end,
			}),
		})
	)
end

return chest
