--!strict

local interact = require("@scripts/abilities/interact")

local lock = {}

function lock.work(self: Entity, work: interact.Work)
	self.state.worked = (self.state.worked or 0) + work.seconds
	world.show("prised", { at = self.pos })
	if self.state.worked >= self.params.seconds then
		(self.weapon :: Attachment):remove()
	end
end

return lock
