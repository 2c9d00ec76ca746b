--!strict

local tether = {}

function tether.before_damage(self: Attachment, hit: Hit)
	local partner = self.giver
	-- What one tether has passed on, no tether passes back.
	local passed_on = hit.weapon and hit.weapon:is("tether")
	if partner and partner.alive and not passed_on and self.owner:sees(partner) then
		local part = hit.amount * self.params.share
		hit.amount -= part
		world.add_metric("shared", partner:hurt(part))
	end
end

function tether.any_died(self: Attachment, hit: Hit)
	if hit.victim == self.giver and not hit.victim.alive then
		self:remove()
	end
end

return tether
