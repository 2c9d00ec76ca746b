--!strict
-- Gives `coins`, and `heals` that much. The most coins of any run are saved.

local pickup = {}

function pickup.touch(self: Entity, hero: Entity)
	hero:heal(self.params.heals or 0)
	world.add_metric("coins", self.params.coins)
	world.save("best", math.max(world.metric("coins"), world.saved("best") or 0))
end

return pickup
