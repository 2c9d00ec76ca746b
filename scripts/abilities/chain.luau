--!strict
-- Strikes a random foe within `range`, then jumps each time to the nearest that it has not struck.
--
-- params: `jumps`; `jump_range`; `effect`, the id of an Effect that is shown along each leg.

local chain = {}

function chain.cast(self: Attachment, power: number): boolean
	local params = self.params
	local foe: Entity? = random.pick(world.find({ side = "foes", radius = self.range }))
	local from = self.pos
	local struck: { Entity } = {}
	while foe and #struck <= params.jumps do
		local at = foe.pos
		world.show(params.effect, { at = from, to = at })
		foe:hurt(self.damage * power)
		table.insert(struck, foe)
		from, foe = at, world.nearest({ at = at, side = "foes", radius = params.jump_range, except = struck })
	end
	return #struck > 0
end

return chain
