--!strict

local harvest = {}

function harvest.before_deal(self: Attachment, hit: Hit)
	local params = self.params
	local mark = hit.victim:attachment(params.spends)
	if mark and hit.weapon and hit.weapon.id == params.with then
		mark:remove()
		hit.amount += params.bonus
		world.show(params.effect, { at = hit.victim.pos })
	end
end

return harvest
