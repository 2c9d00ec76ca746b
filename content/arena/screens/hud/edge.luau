--!strict
-- Pointing at what is out of view.

--- How far inside the view's edges the arrows run, which keeps them clear of the clock and the slots.
local INSET = vec(32, 128)

local edge = {}

function edge.in_view(point: vector): boolean
	local past = vector.abs((app.project(point) :: vector) - app.size / 2) - app.view / 2
	return math.max(past.x, past.y) < 0
end

function edge.arrow(from: vector, to: vector, colour: string, side: number): Widget
	local way = to - from + vec(0.001, 0)
	-- Near the edge of the map, the camera is not centred on whom it follows.
	local half = app.view / 2 - INSET
	local start = vector.clamp((app.project(from) :: vector) - app.size / 2, -half, half)
	local room = (half - start * vector.sign(way)) / vector.max(vector.abs(way), vector.one * 0.001)
	local at = start + way * math.min(room.x, room.y)
	return {
		anchor = "centre",
		x = at.x,
		y = at.y,
		width = side,
		height = side,
		sprite = "arrow_icon",
		colour = colour,
		glow = colour .. "50",
		angle = math.atan2(way.y, way.x),
	}
end

return edge
