--!strict
-- What to call the buttons that a player presses. A screen that names them through this follows every rebinding, and the
-- layout of the keyboard.

local controls = {}

local UNBOUND = "—"
local SHORT: { [string]: string } = {
	MouseLeft = "LMB",
	MouseRight = "RMB",
	MouseMiddle = "MMB",
	Escape = "Esc",
	Control = "Ctrl",
	Up = "↑",
	Down = "↓",
	Left = "←",
	Right = "→",
	Minus = "-",
	Equal = "=",
	Comma = ",",
	Period = ".",
	Slash = "/",
	Backslash = "\\",
	Semicolon = ";",
	Quote = "'",
	Backquote = "`",
	BracketLeft = "[",
	BracketRight = "]",
	PadSouth = "A",
	PadEast = "B",
	PadWest = "X",
	PadNorth = "Y",
	PadUp = "↑",
	PadDown = "↓",
	PadLeft = "←",
	PadRight = "→",
	PadLeftBumper = "LB",
	PadRightBumper = "RB",
	PadLeftTrigger = "LT",
	PadRightTrigger = "RT",
	PadLeftStick = "L3",
	PadRightStick = "R3",
}

function controls.is_pad(button: string): boolean
	return string.sub(button, 1, 3) == "Pad"
end

--- What the player's own keyboard or gamepad calls a button.
function controls.name(button: string): string
	return app.button_label(button) or SHORT[button] or (string.gsub((string.gsub(button, "^Pad", "")), "^Digit", ""))
end

--- What to press for an action, on the device that the player is using.
function controls.prompt(action: string): string
	for _, button in app.buttons(action) do
		if controls.is_pad(button) == app.gamepad then
			return controls.name(button)
		end
	end
	return UNBOUND
end

--- What takes the option at `place`, or nothing if this device has no button for it.
function controls.choice(place: number): string
	local action = `base:choice_{place}`
	local name = if content.has(action) and not app.touch then controls.prompt(action) else UNBOUND
	return if name == UNBOUND then "" else name
end

--- What to walk with, such as "WASD".
function controls.walking(): string
	if app.gamepad or app.touch then
		return text(if app.touch then "base:text_drag" else "base:text_left_stick")
	end
	local names = {}
	for _, way in { "base:up", "base:left", "base:down", "base:right" } do
		table.insert(names, controls.prompt(way))
	end
	local joined = table.concat(names)
	return if utf8.len(joined) == #names then joined else table.concat(names, "/")
end

return controls
