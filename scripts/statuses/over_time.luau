--!strict
-- Hurts or heals its carrier, for each of its levels. Healing sends the signal "healed", with a Healing.
--
-- params: `every`, seconds; `hurts` or `heals`, health a second; `spares`, the health that it never takes.

export type Healing = { by: Entity?, to: Entity, amount: number }

local over_time = {}

function over_time.start(self: Attachment)
	self:every(self.params.every, "beat")
end

function over_time.beat(self: Attachment)
	local params, owner = self.params, self.owner
	local share = self.level * params.every
	if params.heals then
		world.signal("healed", { by = self.giver, to = owner, amount = owner:heal(params.heals * share) })
		return
	end
	local amount = math.min(params.hurts * share, (owner.hp - (params.spares or 0)) / math.max(owner.damage_taken, 1))
	if amount > 0 then
		owner:hurt(amount)
	end
end

return over_time
