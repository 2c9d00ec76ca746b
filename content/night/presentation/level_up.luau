--!strict
-- The cards of a level-up offer.

local controls = require("@scripts/ui/controls")
local ui = require("@scripts/ui/widgets")

local level_up = {}

type Face = { icon: string?, name: string, note: string, line: string, colour: string }

-- A mod may deal cards of its own: they are shown by their `name`, `description` and `icon`.
local function face_of(card: any): Face
	if card.card == "heal" then
		local note = text("text_heal", { amount = card.amount })
		return {
			icon = "icon_heart",
			name = text("text_rest"),
			note = note,
			line = text("text_rest_line"),
			colour = "#2ecc71",
		}
	end
	local def = if card.weapon and content.has(card.weapon) then content.get(card.weapon) else card
	return {
		icon = def.icon,
		name = text(def.id or def.name or {}),
		note = if card.from then text("text_upgrade", { from = card.from, to = card.from + 1 }) else text("text_new"),
		line = text(def.description or {}),
		colour = if card.from then "#5dade2" else ui.theme.accent,
	}
end

local function card(face: Face, place: number, age: number, guarded: boolean): Widget
	local dealt = math.clamp(age * 5 - place * 0.25 + 0.25, 0, 1)
	local shortcut = `base:choice_{place}`
	return ui.panel({
		width = 260,
		height = 330,
		padding = 16,
		gap = 8,
		y = (1 - dealt) ^ 2 * 60,
		opacity = dealt,
		disabled = guarded,
		shortcut = if content.has(shortcut) then shortcut else nil,
		sound = ui.theme.click,
		focused = { fill = ui.theme.button, outline = ui.theme.accent, glow = "#f6c45330", lift = 8 },
		press = function()
			app.answer(place)
		end,
		ui.heading({ anchor = "top_left", padding = 12, text = controls.choice(place), colour = ui.theme.dim }),
		{ width = 128, height = 128, padding = 16, sprite = face.icon or "icon_sun", glow = face.colour .. "30" },
		ui.heading({ text = face.name, size = 24, height = 56 }),
		ui.heading({ text = face.note, colour = face.colour }),
		ui.label({ text = face.line, align = "centre", colour = ui.theme.dim }),
	})
end

function level_up.draw(self: Screen): Widget?
	local offer = (app.seat :: Seat).pending
	if not offer or offer.kind ~= "level_up" or world.outcome then
		return nil
	end
	if self.state.offer ~= offer.number then
		self.state.offer, self.state.since = offer.number, app.time
		app.sound("level_up_sound")
	end
	local age = app.time - self.state.since
	local hand = ui.row({ id = `hand {offer.number}`, wrap = true, gap = 20, justify = "centre" })
	for place, option in offer.options do
		table.insert(hand, card(face_of(option), place, age, age < self.params.guard))
	end
	return ui.dialog(
		age,
		ui.column({
			ui.heading({ text = text("text_level_up"), size = 48, colour = ui.theme.accent }),
			ui.label({ text = text("text_choose") }),
			{ height = 16 },
			hand,
		})
	)
end

return level_up
