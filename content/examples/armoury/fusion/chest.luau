--!strict
-- The chest is gone by the time its offer is answered, so the match makes the offer.

local chest = {}

function chest.touch(_self: Entity, collector: Entity)
	world.match:send("open_chest", collector)
end

return chest
