--!strict
-- Carries its carrier `range` the way it faces, at `speed`.

local dash = {}

--- Carries `body` a `distance` along the unit vector `way`. With no speed, it goes nowhere.
function dash.carry(body: Entity, way: vector, distance: number, speed: number)
	if speed > 0 and distance ~= 0 then
		body:dash(way * distance, math.abs(distance) / speed)
	end
end

function dash.cast(self: Attachment)
	dash.carry(self.owner, self.facing, self.range, self.speed)
end

return dash
