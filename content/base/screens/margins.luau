--!strict
-- Scenery for the parts of the window that the match's view leaves over.

local dusk = require("./dusk")

local margins = {}

local SHADE = "#06040f70"

function margins.draw(_self: Screen): Widget?
	local size, spare = app.size, (app.size - app.view) / 2
	if math.max(spare.x, spare.y) < 1 then
		return nil
	end
	local beside, scenery = spare.x > spare.y, dusk()
	local function margin(anchor: string): Widget
		return {
			anchor = anchor,
			clip = true,
			width = if beside then spare.x else size.x,
			height = if beside then size.y else spare.y,
			{ anchor = anchor, width = size.x, height = size.y, scenery, { anchor = "fill", fill = SHADE } },
		}
	end
	return if beside then { margin("left"), margin("right") } else { margin("top"), margin("bottom") }
end

return margins
