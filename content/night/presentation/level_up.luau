--!strict
-- The cards of a level-up offer.

local flourish = require("./flourish")
local offers = require("@scripts/offers")
local ui = require("@scripts/ui/widgets")

local level_up = {}

-- A mod may deal cards of its own: they are shown by their `name`, `description` and `icon`.
local function face_of(card: any): flourish.Face
	if card.card == "heal" then
		return {
			icon = "icon_heart",
			name = text("text_rest"),
			note = text("text_heal", { amount = card.amount }),
			line = text("text_rest_line"),
			colour = flourish.GOOD,
		}
	end
	local def = if card.weapon and content.has(card.weapon) then content.get(card.weapon) else card
	return {
		icon = def.icon,
		name = text(def.id or def.name or {}),
		note = if card.from then text("text_upgrade", { from = card.from, to = card.from + 1 }) else text("text_new"),
		line = text(def.description or {}),
		colour = if card.from then flourish.UPGRADE else ui.theme.accent,
	}
end

function level_up.draw(self: Screen): Widget?
	local offer = offers.find(app.seat :: Seat, "level_up")
	if not offer or world.outcome then
		return nil
	end
	local age = flourish.since(self, offer.number, "level_up_sound")
	local hand = ui.row({ id = `hand {offer.number}`, wrap = true, gap = 20, justify = "centre", align = "stretch" })
	for place, option in offer.options do
		local card = flourish.card(face_of(option), place, age)
		card.disabled = age < self.params.guard
		card.press = function()
			app.answer(place, offer.number)
		end
		table.insert(hand, card)
	end
	local title, ask = flourish.title(text("text_level_up")), ui.label({ text = text("text_choose") })
	return flourish.occasion(age, flourish.UPGRADE, nil, ui.column({ gap = 20, title, ask, hand }))
end

return level_up
