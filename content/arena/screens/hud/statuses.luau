--!strict
-- Each attachment with the tag "status", in the `tint` of its look.

local style = require("../style")
local ui = require("@scripts/ui/widgets")

local function entry(status: Attachment): Widget
	local def, left = status.def, status.remaining
	local colour = style.tint(def)
	return ui.row({
		width = 190,
		padding = 4,
		padding_x = 8,
		fill = style.veil,
		outline = colour,
		style.picture(def, 42),
		ui.column({
			grow = 1,
			gap = 0,
			align = "start",
			ui.label({ text = text(def.id), colour = colour }),
			left and ui.label({ text = text("text_seconds", { amount = string.format("%.1f", left) }) }),
		}),
		ui.heading({ text = style.roman(status.level), colour = colour }),
	})
end

return function(eye: Entity): Widget
	local list = ui.column({ anchor = "top_right", x = -12, y = 140, gap = 6 })
	for _, status in eye:attachments("status") do
		table.insert(list, entry(status))
	end
	return list
end
