--!strict
-- Making a blow as wide as it is drawn.

--- The `arc` of a look that gives none, in degrees.
local USUAL_ARC = 90

local sectors = {}

--- The radians that the look of the entity `shape` spans.
function sectors.arc(shape: Id): number
	local look = content.get(shape).look
	return math.rad(look and look.arc or USUAL_ARC)
end

return sectors
