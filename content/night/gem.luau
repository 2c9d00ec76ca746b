--!strict

local gem = {}

function gem.touch(self: Entity & { xp: number }, collector: Entity)
	world.signal("xp", { to = collector, amount = self.xp })
end

return gem
