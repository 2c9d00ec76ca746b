--!strict
-- What to press, on the device that the player is using.

local controls = require("@scripts/ui/controls")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local keys = { name = controls.prompt, walking = controls.walking }

--- The text `id` about an action, or `id`_toggled if the player toggles it.
function keys.advice(id: string, action: string, args: { [string]: any }?): string
	return text(if app.is_toggled(action) then `{id}_toggled` else id, args)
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
