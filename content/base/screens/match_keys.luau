--!strict
-- Every match can be paused and left, whatever screens its mode has.

local ui = require("@scripts/ui/widgets")

local keys = {}

local pause = ui.opens("pause")

function keys.draw(_self: Screen): Widget?
	return if app.seat then { ui.shortcut("toggle_pause", pause) } else nil
end

function keys.blur(_self: Screen)
	if app.in_control and app.saved("auto_pause") ~= false then
		pause()
	end
end

return keys
