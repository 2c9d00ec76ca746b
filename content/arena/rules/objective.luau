--!strict
-- One objective. It sets on itself "progress", from 0 to 1, and "worked", the `world.time` of the last work on it.
-- Finishing sends the signal "objective", with `by` and `at`.

local interact = require("@scripts/abilities/interact")
local numbers = require("@scripts/numbers")

local objective = {}

function objective.start(self: Entity)
	self:set("progress", 0)
end

function objective.work(self: Entity, work: interact.Work)
	local progress = self:get("progress") + work.seconds / self.params.seconds
	self:set("progress", progress)
	self:set("worked", world.time)
	if numbers.reaches(progress, 1) then
		objective.finish(self, work.by)
	end
end

function objective.finish(self: Entity, by: Entity)
	local at = self.pos
	world.show("objective_done", { at = at })
	world.signal("objective", { by = by, at = at })
	self:remove()
end

return objective
