--!strict
-- Ground that is about to be struck, drawn again over every spark and number, and filling up as its time runs out.

local run = require("../../run")

local warnings = {}

local function circle(side: number, widget: Widget): Widget
	widget.anchor, widget.shape, widget.width, widget.height = "centre", "circle", side, side
	return widget
end

function warnings.draw(_self: Screen): Widget
	local all: Widget, scale = {}, app.view.x / world.match.def.view[1]
	for index, zone in run.all("danger", (app.seat :: Seat).entity) do
		local side = zone.radius * 2 * scale
		local ring = circle(side + 4, { world = zone, outline = "#1a0410", line = 8 })
		ring[1] = circle(side, { outline = "#ff2a55", line = 4 })
		local filled = if zone.duration > 0 then math.min(zone.age / zone.duration, 1) else 1
		ring[2] = circle(side * filled, { fill = "#ff2a5538" })
		all[index] = ring
	end
	return all
end

return warnings
