--!strict
-- Adds the work that is done on it to the metric "worked".

local interact = require("@scripts/abilities/interact")

local chore = {}

function chore.work(_self: Entity, work: interact.Work)
	world.add_metric("worked", work.seconds)
end

return chore
