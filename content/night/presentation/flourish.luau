--!strict
-- What the screens of both modes have in common: dealt cards, figures, rays of light and the first hint.

local controls = require("@scripts/ui/controls")
local ui = require("@scripts/ui/widgets")
local vectors = require("@scripts/vectors")

local flourish = { GOOD = "#7cf27a", DANGER = "#ff4d64", UPGRADE = "#5dbcff" }

local RAYS, FALLING = 14, 36

--- The same number from 0 to 1 each time, for each `n`.
function flourish.scatter(n: number): number
	return math.sin(n * 91.7) * 23421.63 % 1
end

--- Seconds since the screen first saw `key`. It plays `sound` then.
function flourish.since(screen: Screen, key: any, sound: string): number
	if screen.state.key ~= key then
		screen.state.key, screen.state.since = key, app.time
		app.sound(sound)
	end
	return app.time - screen.state.since
end

-- Light that wheels about the middle of its parent.
local function rays(colour: string, length: number): Widget
	local all: Widget = { anchor = "centre" }
	for index = 1, RAYS do
		local angle = app.time * 0.12 + 2 * math.pi * index / RAYS
		local at = vectors.heading(angle) * length / 2
		all[index] = {
			anchor = "centre",
			x = at.x,
			y = at.y,
			width = length,
			height = length / 4,
			shape = "triangle",
			angle = angle + math.pi,
			fill = colour,
		}
	end
	return all
end

local function shower(sprite: string): Widget
	local all: Widget = { anchor = "fill" }
	for index = 1, FALLING do
		local near = flourish.scatter(index)
		local fallen = (app.time * (0.08 + near * 0.14) + flourish.scatter(index + 0.5)) % 1
		local drop = ui.icon(sprite, 16 + near * 20)
		drop.anchor, drop.opacity = "top_left", 0.25 + near * 0.5
		drop.x, drop.y = (index - 1) / FALLING * app.size.x, fallen * (app.size.y + 40) - 40
		all[index] = drop
	end
	return all
end

--- A dialog for a great moment, with light of `colour` behind it, and a shower of `sprite` if there is one.
function flourish.occasion(age: number, colour: string, sprite: string?, widget: Widget): Widget
	local dialog = ui.dialog(age, widget)
	local light: Widget = { anchor = "fill", fill = "#06040fa0", fade = colour .. "48" }
	light[1], light[2] = rays(colour .. "14", vector.magnitude(app.size) / 2), sprite and shower(sprite)
	table.insert(dialog, 1, light)
	return dialog
end

function flourish.title(words: string, colour: string?): Widget
	return ui.heading({ text = words, size = 48, colour = colour or ui.theme.accent, shadow = "#5a1c3c" })
end

export type Face = { icon: string?, name: string, note: string, line: string, colour: string }

--- The card at `place` in a hand that was dealt `age` seconds ago. More can be put on it, and it needs a `press`.
function flourish.card(face: Face, place: number, age: number): Widget
	local dealt, shortcut = math.clamp(age * 5 - (place - 1) * 0.25, 0, 1), `base:choice_{place}`
	return ui.frame({
		width = 228,
		padding = 12,
		gap = 6,
		align = "stretch",
		y = (1 - dealt) ^ 2 * 60,
		opacity = dealt,
		shortcut = if content.has(shortcut) then shortcut else nil,
		sound = ui.theme.click,
		focused = { fill = ui.theme.button_focused, outline = ui.theme.accent, glow = "#f6c45340", lift = 10 },
		{
			height = 124,
			padding = 14,
			fill = ui.theme.track,
			fade = face.colour .. "70",
			sprite = face.icon or "icon_sun",
			ui.heading({ anchor = "top_left", padding = 6, text = controls.choice(place), colour = ui.theme.dim }),
		},
		ui.heading({ text = face.name, height = 30 }),
		ui.heading({ text = face.note, colour = face.colour }),
		ui.label({ text = face.line, align = "centre", colour = ui.theme.dim }),
		{ grow = 1 },
	})
end

--- One of the figures at the end of a run.
function flourish.figure(label: string, value: string | number): Widget
	return ui.column({
		width = 180,
		grow = 1,
		padding = 8,
		gap = 2,
		fill = ui.theme.track,
		ui.label({ text = text(label), colour = ui.theme.dim }),
		ui.heading({ text = tostring(value), size = 24 }),
	})
end

--- How full a health bar is. That of one who can't be hurt is full.
function flourish.health(entity: Entity): number
	return if entity.max_hp > 0 then entity.hp / entity.max_hp else 1
end

--- How to play, for the first `seconds` of a match.
function flourish.controls(seconds: number): Widget?
	if world.time >= seconds or not app.in_control then
		return nil
	end
	return ui.frame({
		anchor = "centre",
		y = 170,
		padding = 14,
		padding_x = 28,
		gap = 6,
		opacity = math.min(seconds - world.time, 0.92),
		ui.heading({ text = text("text_controls", { keys = controls.walking() }), size = 24, colour = ui.theme.accent }),
		ui.label({ text = text("text_no_aiming") }),
		not app.touch and ui.label({
			text = text("text_pause_with", { key = controls.prompt("base:toggle_pause") }),
			colour = ui.theme.dim,
		}),
	})
end

return flourish
