--!strict
-- The game's colours, and the widgets that its screens share. The dark colours are fills, under the bright ones.

local ui = require("@scripts/ui/widgets")

local style = {
	night = "#0d0d1a",
	veil = "#0d0d1ad8",
	blood = "#8b0000",
	rust = "#a52a2a",
	red = "#ff5a5a",
	navy = "#00008b",
	indigo = "#1a1a5e",
	blue = "#8fb0ff",
	violet = "#4b0082",
	purple = "#6a0dad",
	lilac = "#c58bff",
	grey = "#4a4660",
	dim = "#a9a3c4",
	white = "#ffffff",
	orange = "#ff9a3c",
	gold = "#ffd83d",
	green = "#3ddc6a",
}

local FOCUSED = { fill = style.purple, outline = style.white, colour = style.white }
local NUMERALS = { "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX" }

--- From 0 to 1 and back, `rate` times a second.
function style.pulse(rate: number): number
	return 0.5 - math.cos(app.time * rate * 2 * math.pi) / 2
end

function style.roman(level: number): string
	return string.rep("X", level // 10) .. (NUMERALS[level % 10] or "")
end

--- 73 seconds is "1:13".
function style.clock(seconds: number): string
	return string.format("%d:%02d", seconds // 60, seconds % 60)
end

--- How full a health bar is. That of one who can't be hurt is full.
function style.health(entity: Entity): number
	return if entity.max_hp > 0 then entity.hp / entity.max_hp else 1
end

function style.tint(def: Def): string
	return def.look and def.look.tint or style.lilac
end

function style.side_heading(side: string): Widget
	return ui.label({
		text = text(`text_{side}`),
		bold = true,
		colour = if side == "killer" then style.red else style.blue,
	})
end

function style.panel(widget: Widget): Widget
	widget.fill, widget.outline = widget.fill or "#120f24f8", widget.outline or style.purple
	widget.corner, widget.line, widget.align = 0, 3, widget.align or "stretch"
	return ui.panel(widget)
end

function style.button(widget: Widget): Widget
	widget.fill, widget.outline = widget.fill or style.violet, widget.outline or style.lilac
	widget.corner, widget.focused = 0, widget.focused or FOCUSED
	return ui.button(widget)
end

--- A button that is one of several, and stands out if it is the one `chosen`.
function style.choice(chosen: boolean, widget: Widget): Widget
	widget.fill = if chosen then widget.fill else style.night
	widget.outline = if chosen then style.gold else style.grey
	widget.focused = { outline = style.white, fill = if chosen then widget.fill or style.purple else "#2a2148" }
	widget.line = 3
	return style.button(widget)
end

function style.icon_button(widget: Widget): Widget
	widget.padding, widget.padding_x = 8, 8
	return ui.icon_button(style.button(widget))
end

--- A panel's title, and the button that closes it.
function style.header(title: string, close: () -> ()): Widget
	return ui.row({
		ui.heading({ text = text(title), size = 24, colour = style.lilac, align = "start", grow = 1 }),
		style.icon_button({ sprite = "cross_icon", shortcut = "base:back", press = close }),
	})
end

--- A small arrow over the player's own entity.
function style.pointer(entity: Entity): Widget
	local y = -entity.radius - 18 - style.pulse(1) * 4
	return { world = entity, y = y, sprite = "arrow_icon", angle = math.pi / 2, width = 18, height = 18 }
end

function style.coins(amount: number, size: number): Widget
	return ui.row({
		gap = 6,
		ui.icon("coin_icon", size * 1.75),
		ui.heading({ text = tostring(amount), size = size, colour = style.gold }),
	})
end

--- A definition's `icon`. For one that has none, its look, or else the first letter of its name.
function style.picture(def: Def, side: number): Widget
	local look = def.look or {}
	if def.icon or look.sprite then
		return ui.icon(def.icon or look.sprite, side)
	end
	local name = text(def.id)
	return {
		width = side,
		height = side,
		ui.heading({
			anchor = "centre",
			width = side * 0.7,
			height = side * 0.7,
			shape = "circle",
			fill = look.fill or style.violet,
			outline = look.outline or style.lilac,
			text = string.match(name, utf8.charpattern),
			size = side * 0.35,
		}),
	}
end

function style.pictures(ids: { string }, side: number): Widget
	local row = ui.row({ gap = 2 })
	for _, id in ids do
		table.insert(row, style.picture(content.get(id), side))
	end
	return row
end

return style
