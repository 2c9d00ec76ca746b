--!strict
-- Multiplies each hit on its carrier by `times`, or with none refuses it.

local guard = {}

function guard.before_damage(self: Attachment, hit: Hit): boolean
	hit.amount *= self.params.times or 1
	return self.params.times ~= nil
end

return guard
