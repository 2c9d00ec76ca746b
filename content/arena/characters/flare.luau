--!strict

local flare = {}

function flare.spares(self: Attachment, foe: Entity): boolean
	return vector.dot(foe.facing, self.pos - foe.pos) < 0
end

return flare
