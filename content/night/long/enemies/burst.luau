--!strict
-- Leaves a `fuse` where it dies, which outlives it.

local burst = {}

function burst.died(self: Entity)
	world.spawn(self.params.fuse, { at = self.pos, team = self.team })
end

return burst
