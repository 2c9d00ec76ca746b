--!strict

local gaff = {}

function gaff.start(self: Attachment)
	for _ = 1, self.params.hooks do
		self:spawn("hook", { at = random.spawns.spot(self.owner) })
	end
end

-- A lethal hit downs instead, unless its victim is already on a hook.
function gaff.before_deal(self: Attachment, hit: Hit): boolean
	local victim = hit.victim
	if hit.amount * victim.damage_taken < victim.hp or not victim:is("fighter") or victim:attachment("hooked") then
		return true
	end
	victim.hp = self.params.spares
	victim:attach("carried")
	return false
end

return gaff
