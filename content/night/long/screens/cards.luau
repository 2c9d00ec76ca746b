--!strict
-- The cards of a level, with reroll, skip and banish under them, and the build that they would join.

local controls = require("@scripts/ui/controls")
local deck = require("../rules/deck")
local figures = require("./figures")
local flourish = require("@night/presentation/flourish")
local offers = require("@scripts/offers")
local parts = require("./parts")
local profile = require("../profile")
local run = require("../run")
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

-- A weapon's card always shows that it can evolve. The passive that it takes is named once the recipe has been found.
local function recipe_hint(id: string): Widget
	for _, recipe in content.list({ kind = "Evolution" }) do
		local found = profile.recipes(profile.of(app.seat :: Seat))[recipe.id]
		if recipe.weapon == id or recipe.passive == id and found then
			return parts.recipe(recipe, not found)
		end
	end
	return { height = 32 }
end

local function face(def: Def, level: number): flourish.Face
	local note, colour = "text_new_passive", flourish.GOOD
	if table.find(def.tags or {}, "long_mastery") then
		note, colour = "text_mastery", parts.EVOLVED
	elseif level > 1 then
		note, colour = "text_upgrade", flourish.UPGRADE
	elseif def.kind == "Weapon" then
		note, colour = "text_new", ui.theme.accent
	end
	return {
		icon = def.icon,
		name = text(def.id),
		note = text(note, { from = level - 1, to = level }),
		line = text(def.description or {}),
		colour = colour,
	}
end

local function card_of(hero: Entity, option: deck.Card, place: number, age: number): Widget
	local def, level = content.get(option.id), option.level or 1
	local card = flourish.card(face(def, level), place, age)
	local gains = figures.of_level(def, level, false, hero:attachment(def.id))
	gains.height, gains.padding, gains.padding_x, gains.justify, gains.fill = 92, 4, 8, "centre", ui.theme.track
	table.move({ parts.pips(def, level, 12), gains, recipe_hint(def.id) }, 1, 3, #card + 1, card)
	return card
end

local function tool(action: string, left: string, usable: any, press: () -> ()): Widget
	local label = `{text(action)} ×{world.match:get(left)}`
	local key = not app.touch and parts.note({ anchor = "right", x = -10, text = controls.prompt(action) })
	return ui.button({ width = 260, text = label, shortcut = action, disabled = not usable, press = press, key })
end

function cards.draw(self: Screen): Widget?
	local seat, state = app.seat :: Seat, self.state
	local hero: run.Hero?, offer = seat.entity :: any, offers.find(seat, "level_up")
	if not hero or not offer or world.outcome then
		return nil
	end
	local options, age = offer.options, flourish.since(self, offer.number, "level_up_sound")
	local ready, banishing = age >= self.params.guard, state.banishing == offer.number
	local function answer(card: string, id: string?): () -> ()
		return function()
			app.answer(find(options, card, id) :: number, offer.number)
		end
	end

	local hand = ui.row({ id = `hand {offer.number}`, gap = 12, wrap = true, justify = "centre", align = "stretch" })
	local deed, colour = "learn", ui.theme.accent
	if banishing then
		deed, colour = "banish", flourish.DANGER
	end
	for place, option in options do
		if option.card == "learn" and content.has(option.id) then
			local card = card_of(hero, option, place, age)
			card.press, card.disabled = answer(deed, option.id), not (ready and find(options, deed, option.id))
			table.insert(hand, card)
		end
	end
	return flourish.occasion(
		age,
		if banishing then colour else flourish.UPGRADE,
		"soul_art",
		ui.column({
			gap = 14,
			flourish.title(text(if banishing then "text_banish_which" else "text_level_up"), colour),
			hand,
			ui.row({
				gap = 12,
				tool("reroll", "rerolls", ready and find(options, "reroll"), answer("reroll")),
				tool("skip", "skips", ready and find(options, "skip"), answer("skip")),
				tool("banish", "banishes", ready and find(options, "banish", options[1].id), function()
					state.banishing = not banishing and offer.number
				end),
			}),
			ui.row({ gap = 24, parts.slots(hero) }),
		})
	)
end

return cards
