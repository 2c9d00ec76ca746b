--!strict

local pass = {}

function pass.cast(self: Attachment): boolean
	local objective = world.nearest({ tag = "objective", radius = self.range, seen = true })
	if objective then
		objective:send("finish", self.owner)
	end
	return objective ~= nil
end

return pass
