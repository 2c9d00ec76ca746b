--!strict
-- `count` times over, strikes a random foe within `range`, then jumps each time to the nearest that it has not struck.
--
-- params: `jumps`; `jump_range`; `effect`, the id of an Effect that is shown along each leg; `applies` to each foe,
-- grants as in @scripts/grants.

local grant = require("../grants")

local chain = {}

local function strike(self: Attachment, first: Entity, damage: number)
	local params, from = self.params, self.pos
	local foe: Entity? = first
	local struck: { Entity } = {}
	while foe and #struck <= params.jumps do
		local at = foe.pos
		world.show(params.effect, { at = from, to = at })
		foe:hurt(damage)
		grant(self, foe, params.applies)
		table.insert(struck, foe)
		from, foe = at, world.nearest({ at = at, side = "foes", radius = params.jump_range, except = struck })
	end
end

function chain.cast(self: Attachment, power: number): boolean
	local foes = world.find({ side = "foes", radius = self.range })
	for _ = 1, self.count do
		local foe: Entity? = random.pick(foes)
		if foe and foe.alive then
			strike(self, foe, self.damage * power)
		end
	end
	return #foes > 0
end

return chain
