--!strict
-- Stock widgets. Each takes a widget and fills in the fields that it leaves out, so any of them can be overridden.

local theme = require("./theme")

local ui = { theme = theme }

local function styled(widget: Widget, defaults: Widget): Widget
	for field, value in defaults :: any do
		if (widget :: any)[field] == nil then
			(widget :: any)[field] = value
		end
	end
	return widget
end

function ui.row(widget: Widget): Widget
	return styled(widget, { row = true, gap = 8, align = "centre" })
end

function ui.column(widget: Widget): Widget
	return styled(widget, { gap = 8, align = "centre" })
end

function ui.label(widget: Widget): Widget
	return styled(widget, { colour = theme.text, shadow = theme.shadow })
end

function ui.heading(widget: Widget): Widget
	return ui.label(styled(widget, { bold = true, align = "centre" }))
end

-- The name of a dialog.
function ui.title(words: string): Widget
	return ui.heading({ text = words, size = 32, colour = theme.accent })
end

function ui.icon(sprite: string?, side: number, colour: string?): Widget
	return { sprite = sprite, width = side, height = side, colour = colour }
end

function ui.panel(widget: Widget): Widget
	return ui.column(styled(widget, { fill = theme.panel, outline = theme.border, corner = 8, padding = 24, gap = 16 }))
end

-- A panel for what matters most: lit from above, with an ornament in each corner.
function ui.frame(widget: Widget): Widget
	ui.panel(styled(widget, { fill = theme.frame, fade = theme.panel, outline = theme.frame_border, corner = 0 }))
	for turn, anchor in { "top_right", "bottom_right", "bottom_left", "top_left" } do
		local ornament = ui.icon("base:icon_corner", 12, widget.outline)
		ornament.anchor, ornament.angle = anchor, turn * math.pi / 2
		table.insert(widget, ornament)
	end
	return widget
end

function ui.button(widget: Widget): Widget
	return styled(widget, {
		bold = true,
		align = "centre",
		padding = 12,
		padding_x = 20,
		corner = 6,
		colour = theme.text,
		fill = theme.button,
		outline = theme.border,
		sound = theme.click,
		focused = { fill = theme.button_focused, outline = theme.accent, colour = theme.accent },
	})
end

function ui.icon_button(widget: Widget): Widget
	return ui.button(styled(widget, { width = 44, height = 44, padding = 10, padding_x = 10 }))
end

-- A text field. It needs a `text`, and an `edit` that keeps the new text.
function ui.field(widget: Widget): Widget
	return styled(widget, {
		padding = 12,
		corner = 6,
		colour = theme.text,
		fill = theme.track,
		outline = theme.border,
		sound = theme.click,
		focused = { outline = theme.accent },
	})
end

function ui.bar(widget: Widget): Widget
	return styled(
		widget,
		{ height = 16, corner = 4, fill = theme.track, outline = theme.border, colour = theme.accent }
	)
end

function ui.slider(widget: Widget): Widget
	return ui.bar(styled(widget, { sound = theme.click, focused = { outline = theme.accent } }))
end

-- A shade over a slot that recedes clockwise as `left` falls from 1 to 0.
function ui.cooldown(left: number): Widget
	return { anchor = "fill", fill = theme.veil, sweep = -left }
end

-- An action that does something, with nothing to see.
function ui.shortcut(action: string, press: () -> ()): Widget
	return { anchor = "top_left", shortcut = action, press = press }
end

-- These two make a `press`.
function ui.opens(screen: string, args: Data): () -> ()
	return function()
		app.open(screen, args)
	end
end

function ui.closes(screen: string): () -> ()
	return function()
		app.close(screen)
	end
end

-- Dims all that is behind, and shows a widget in the middle. `age` is the seconds since it opened.
function ui.dialog(age: number, widget: Widget): Widget
	local shown = math.min(age / 0.15, 1)
	widget.y = (1 - shown) ^ 2 * 24
	return { fill = theme.veil, opacity = shown, align = "centre", justify = "centre", widget }
end

-- Covers just the part of the window that shows the world.
function ui.over_view(widget: Widget): Widget
	local view = app.view
	return styled(widget, { anchor = "centre", width = view.x, height = view.y })
end

-- 83 seconds is "01:23".
function ui.clock(seconds: number): string
	return string.format("%02d:%02d", seconds // 60, math.floor(seconds % 60))
end

return ui
