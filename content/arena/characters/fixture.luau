--!strict
-- Comes down after its `seconds` of work. It sets "progress" on itself, as an objective does.

local interact = require("@scripts/abilities/interact")
local numbers = require("@scripts/numbers")

local fixture = {}

function fixture.work(self: Entity, work: interact.Work)
	local progress = (self:get("progress") or 0) + work.seconds / self.params.seconds
	self:set("progress", progress)
	if numbers.reaches(progress, 1) then
		world.show(self.params.effect, { at = self.pos })
		world.add_metric("pulled_down", 1)
		self:remove()
	end
end

return fixture
