--!strict
-- A chest's prizes, turned up one by one.

local deck = require("../rules/deck")
local flourish = require("@night/presentation/flourish")
local offers = require("@scripts/offers")
local parts = require("./parts")
local ui = require("@scripts/ui/widgets")

local chest = {}

local function prize(card: deck.Card): Widget
	local def, evolved, level = content.get(card.id), card.card == "evolve", card.level or 1
	local shown, colour = if evolved then content.get(def.into) else def, if evolved then parts.EVOLVED else nil
	local detail = text(if evolved then shown.description or {} else "text_upgrade", { from = level - 1, to = level })
	return ui.frame({
		row = true,
		width = 680,
		height = 70,
		gap = 14,
		padding = 4,
		padding_x = 20,
		outline = colour,
		parts.icon(shown.icon, 48),
		{ grow = 1, ui.label({ text = text(shown.id), bold = true, colour = colour }), parts.note({ text = detail }) },
		if evolved then parts.recipe(def) else parts.pips(def, level, 12),
	})
end

-- It rattles for a `beat`, and bursts open.
local function box(age: number, beat: number, colour: string): Widget
	local open = age >= beat
	return {
		width = 112,
		height = 112,
		glow = colour .. "60",
		sprite = if open then "open_chest_art" else "chest_art",
		angle = if open then 0 else math.sin(age * 50) * 0.08,
	}
end

function chest.draw(self: Screen): Widget?
	local offer = offers.find(app.seat :: Seat, "chest")
	if not offer or world.outcome then
		return nil
	end
	local params, haul = self.params, offer.options[1]
	local evolves = haul.prizes[1] and haul.prizes[1].card == "evolve"
	local age = flourish.since(self, offer.number, if evolves then "evolve_sound" else "chest_sound")
	local colour, list = if evolves then parts.EVOLVED else ui.theme.accent, ui.column({ gap = 6 })
	for index, card in haul.prizes do
		if content.has(card.id) then
			local row, shown = prize(card), math.clamp((age - index * params.beat) * 6, 0, 1)
			row.opacity, row.scale = shown, 1.2 - shown * 0.2
			table.insert(list, row)
		end
	end
	return flourish.occasion(
		age,
		if evolves then colour else "#ff9a3c",
		"coin_art",
		ui.column({
			gap = 10,
			box(age, params.beat, colour),
			flourish.title(text(if evolves then "text_evolved" else "text_treasure"), colour),
			list,
			parts.found(haul.gold * math.min(age / params.guard, 1)),
			ui.button({
				width = 300,
				text = text("text_take"),
				disabled = age < params.guard,
				press = function()
					app.answer(1, offer.number)
				end,
			}),
		})
	)
end

return chest
