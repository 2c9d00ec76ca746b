--!strict
-- The engine does the bouncing.

local disc = {}

function disc.hit_wall(self: Entity, normal: vector)
	self.damage *= self.params.gain
	world.show("sparks", { at = self.pos, to = self.pos + normal })
end

return disc
