--!strict
-- `count` times over, strikes a random foe within `range`, then jumps each time to the nearest that it has not struck.
--
-- params: `jumps`; `jump_range`; `effect`, the id of an Effect that is shown along each leg; `applies` to each foe,
-- grants as in @scripts/grants.

local grant = require("../grants")
local hits = require("../hits")
local numbers = require("../numbers")
local show = require("../show")

local chain = {}

local function strike(self: Attachment, first: Entity, damage: number)
	local params, from = self.params, self.pos
	local foe: Entity? = first
	local struck: { Entity } = {}
	while foe and #struck <= (params.jumps or 0) do
		local at = foe.pos
		show(params.effect, { at = from, to = at })
		if hits.land(foe, damage) then
			grant(self, foe, params.applies)
		end
		table.insert(struck, foe)
		from, foe = at, world.nearest({ at = at, side = "foes", radius = params.jump_range, except = struck })
	end
end

--- Drops from `foes` any that it finds an earlier strike has killed.
local function pick_living(foes: { Entity }): Entity?
	while #foes > 0 do
		local index = random.integer(1, #foes)
		if foes[index].alive then
			return foes[index]
		end
		table.remove(foes, index)
	end
	return nil
end

function chain.cast(self: Attachment, power: number): boolean
	local foes = world.find({ side = "foes", radius = self.range })
	if #foes == 0 then
		return false
	end
	for _ = 1, numbers.whole(self.count) do
		local foe = pick_living(foes)
		if foe then
			strike(self, foe, self.damage * power)
		end
	end
	return true
end

return chain
