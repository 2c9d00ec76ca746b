--!strict
-- A blow to its carrier sets off every weapon at once, at most once in `every` seconds.

local numbers = require("@scripts/numbers")

local retort = {}

function retort.damaged(self: Attachment)
	if not numbers.reaches(world.time, self.state.next or 0) then
		return
	end
	self.state.next = world.time + self.params.every
	for _, weapon in self.owner:attachments("weapon") do
		weapon.cooling = 0
	end
end

return retort
