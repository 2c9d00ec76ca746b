--!strict
-- Multiplies each hit on its carrier by `times`, or with none refuses it.

local guard = {}

function guard.before_damage(self: Attachment, hit: Hit): boolean
	if self.state.is_armour then
		hit.amount = 0
		return true
	end
	hit.amount *= self.params.times or 1
	return self.params.times ~= nil
end

return guard
