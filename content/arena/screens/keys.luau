--!strict
-- What to press, on the device that the player is using.

local prompt = require("@scripts/ui/prompt")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local keys = { name = prompt }

function keys.walking(): string
	if app.gamepad then
		return text("text_left_stick")
	end
	return keys.name("base:up") .. keys.name("base:left") .. keys.name("base:down") .. keys.name("base:right")
end

function keys.cap(name: string): Widget
	return { text = name, padding = 1, padding_x = 6, fill = style.night, outline = style.dim, line = 1 }
end

--- A button that shows its `shortcut`, and is named after it unless it has `words`.
function keys.button(widget: Widget, words: string?): Widget
	local action = widget.shortcut :: string
	widget.row, widget.gap, widget.justify = true, 10, "centre"
	table.insert(widget, keys.cap(keys.name(action)))
	table.insert(widget, ui.heading({ text = words or text(action) }))
	return style.button(widget)
end

return keys
