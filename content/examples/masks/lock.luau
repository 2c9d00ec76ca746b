--!strict

local interact = require("@scripts/abilities/interact")
local numbers = require("@scripts/numbers")

local lock = {}

function lock.work(self: Entity, work: interact.Work)
	self.state.worked = (self.state.worked or 0) + work.seconds
	world.show("prised", { at = self.pos })
	if numbers.reaches(self.state.worked, self.params.seconds) then
		(self.weapon :: Attachment):remove()
	end
end

return lock
