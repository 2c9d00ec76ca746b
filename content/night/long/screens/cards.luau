--!strict
-- The cards of a level, with reroll, skip and banish under them.

local controls = require("@scripts/ui/controls")
local deck = require("../rules/deck")
local figures = require("./figures")
local parts = require("./parts")
local profile = require("../profile")
local ui = require("@scripts/ui/widgets")

local cards = {}

local function find(options: { deck.Card }, card: string, id: string?): number?
	for index, option in options do
		if option.card == card and option.id == id then
			return index
		end
	end
	return nil
end

-- A recipe that has been found, and that this card is a part of.
local function recipe_hint(id: string): Widget?
	for _, recipe in content.list({ kind = "Evolution" }) do
		if (recipe.weapon == id or recipe.passive == id) and profile.recipes(world.saved)[recipe.id] then
			local row = parts.recipe(recipe, 32)
			row.justify = "centre"
			return row
		end
	end
	return nil
end

local function face(hero: Entity, card: deck.Card): Widget
	local def, level = content.get(card.id :: string), card.level or 1
	local colour = if level > 1 then parts.SOUL else ui.theme.accent
	local new = if def.kind == "Weapon" then "text_new" else "text_new_passive"
	return ui.panel({
		width = 224,
		height = 430,
		padding = 14,
		gap = 6,
		align = "stretch",
		{ height = 112, padding = 8, sprite = def.icon, frame = 0, glow = colour .. "28" },
		ui.heading({ text = text(def.id), height = 22 }),
		ui.heading({
			text = text(if level > 1 then "text_upgrade" else new, { from = level - 1, to = level }),
			colour = colour,
		}),
		{ align = "centre", parts.pips(level, def.max_level or 1) },
		ui.label({ text = text(def.description or {}), align = "centre", height = 64 }),
		figures.of_level(def, level, hero:attachment(def.id)),
		{ grow = 1 },
		recipe_hint(def.id),
	})
end

local function tool(action: string, left: string, usable: any, press: () -> ()): Widget
	local label = `{text(action)} ×{world.match:get(left)}`
	local key = parts.note({ anchor = "right", x = -10, text = controls.prompt(action) })
	return ui.button({ width = 224, text = label, shortcut = action, disabled = not usable, press = press, key })
end

function cards.draw(self: Screen): Widget?
	local seat, state = app.seat :: Seat, self.state
	local offer, hero = seat.pending, seat.entity
	if not offer or offer.kind ~= "level_up" or not hero or world.outcome then
		return nil
	end
	local options, age = offer.options, parts.since(self, offer.number, "level_up_sound")
	local ready, banishing = age >= self.params.guard, state.banishing == offer.number
	local function answer(card: string, id: string?): () -> ()
		return function()
			app.answer(find(options, card, id) :: number)
		end
	end

	local hand = ui.row({ id = `hand {offer.number}`, gap = 14, wrap = true, justify = "centre" })
	for place, option in options do
		if option.card == "learn" and content.has(option.id) then
			local card, dealt = face(hero, option), math.clamp(age * 5 - place * 0.2 + 0.2, 0, 1)
			local outline = if banishing then parts.DANGER else ui.theme.accent
			card.y, card.opacity, card.disabled = (1 - dealt) ^ 2 * 60, dealt, not ready
			card.shortcut, card.sound = `base:choice_{math.min(place, 4)}`, ui.theme.click
			card.focused = { fill = ui.theme.button, outline = outline, glow = outline .. "30", lift = 8 }
			card.press = answer(if banishing then "banish" else "learn", option.id)
			table.insert(
				card,
				parts.note({ anchor = "top_left", padding = 10, bold = true, text = controls.choice(place) })
			)
			table.insert(hand, card)
		end
	end
	return ui.dialog(
		age,
		ui.column({
			gap = 16,
			ui.heading({
				text = text(if banishing then "text_banish_which" else "text_level_up"),
				size = 40,
				colour = if banishing then parts.DANGER else ui.theme.accent,
			}),
			hand,
			ui.row({
				gap = 14,
				tool("reroll", "rerolls", ready and find(options, "reroll"), answer("reroll")),
				tool("skip", "skips", ready and find(options, "skip"), answer("skip")),
				tool("banish", "banishes", ready and find(options, "banish", options[1].id), function()
					state.banishing = not banishing and offer.number
				end),
			}),
		})
	)
end

return cards
