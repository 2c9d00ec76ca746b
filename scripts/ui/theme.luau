--!strict
-- The colours and sounds of the stock widgets.

return {
	text = "#f2eefc",
	dim = "#bdb5da",
	shadow = "#000000b0",
	accent = "#f6c453",
	danger = "#ff6b6b",
	panel = "#171229",
	border = "#463a73",
	frame = "#251b44",
	frame_border = "#8a6f4e",
	button = "#2a2148",
	button_focused = "#43356f",
	track = "#0b0817e0",
	veil = "#06040fb8",
	click = "base:click",
}
