--!strict
-- The short name of what to press for an action, on the device that the player is using.

local SHORT: { [string]: string } = {
	MouseLeft = "LMB",
	MouseRight = "RMB",
	MouseMiddle = "MMB",
	Escape = "Esc",
	PadSouth = "A",
	PadEast = "B",
	PadWest = "X",
	PadNorth = "Y",
	PadLeftBumper = "LB",
	PadRightBumper = "RB",
	PadLeftTrigger = "LT",
	PadRightTrigger = "RT",
}

return function(action: string): string
	for _, button in app.buttons(action) do
		if (string.sub(button, 1, 3) == "Pad") == app.gamepad then
			return SHORT[button] or (string.gsub((string.gsub(button, "^Pad", "")), "^Digit", ""))
		end
	end
	return "-"
end
