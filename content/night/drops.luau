--!strict
-- The slain drop their `xp` as a gem. Past a cap it goes into the nearest gem, so none is lost.

local vectors = require("@scripts/vectors")

type Valuable = Entity & { xp: number }

local drops = {}

function drops.any_died(self: Entity, hit: Hit)
	local params, victim = self.params, hit.victim :: Valuable
	local xp = victim.xp
	if xp <= 0 or victim.alive then
		return
	end
	if world.count(params.gem) >= params.most then
		local gem = world.nearest({ of = victim, layer = "pickup", id = params.gem }) :: Valuable
		gem.xp += xp
		return
	end
	local scatter = vec(random.number(-1, 1), random.number(-1, 1)) * params.scatter
	-- Enemies can die outside the field, where the player can't follow.
	local at = vectors.inside(victim.pos + scatter, content.stat(params.gem, "radius"))
	world.spawn(params.gem, { at = at, stats = { xp = xp } })
end

return drops
