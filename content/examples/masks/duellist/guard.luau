--!strict

local guard = {}

function guard.before_damage(self: Attachment & { stun: number }, hit: Hit): boolean
	-- Bleeding is no blow.
	if not hit.attacker or hit.weapon and hit.weapon:is("status") then
		return true
	end
	if self.stun > 0 then
		hit.attacker:attach("arena:stunned", { duration = self.stun })
	end
	local refunded = self.owner:attachment(self.params.refunds)
	if refunded then
		refunded.cooling = 0
	end
	world.show("parried", { at = self.pos })
	self:remove()
	return false
end

return guard
