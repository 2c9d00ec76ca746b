--!strict

local vectors = require("@scripts/vectors")

local shy = {}

function shy.start(self: Attachment)
	self:every(self.params.every, "check")
end

function shy.check(self: Attachment)
	local params, statue = self.params, self.owner
	for _, watcher in world.find({ side = "foes", tag = "fighter" }) do
		local towards = vector.dot(watcher.facing, vectors.unit(statue.pos - watcher.pos))
		if towards > math.cos(math.rad(params.arc / 2)) and watcher:sees(statue) then
			statue:attach("petrified", { duration = params.every })
			return
		end
	end
end

return shy
