--!strict
-- What slain enemies leave: a gem worth their `xp`, now and then a coin, and with the tag "chest_bearer" a chest.

local run = require("../run")
local vectors = require("@scripts/vectors")

type Valuable = Entity & { xp: number }

local loot = {}

local function drop_gem(params: any, at: vector, xp: number)
	local gem: Valuable?
	if world.count(params.gem) >= params.most then
		gem = world.nearest({ at = at, layer = "pickup", id = params.gem, radius = params.merge_range }) :: any
		if not gem then
			-- Otherwise the gems left behind would use up the cap, and nothing would drop where the fight is.
			local anywhere = world.size * vec(random.number(), random.number())
			local old: Valuable = world.nearest({ at = anywhere, layer = "pickup", id = params.gem }) :: any
			xp += old.xp
			old:remove()
		end
	end
	if gem then
		xp += gem.xp
		gem.xp = xp
	end
	local shown: Entity = gem or world.spawn(params.gem, { at = at, stats = { xp = xp } })
	for _, grade in params.looks do
		if xp >= grade.xp then
			shown.look = grade.look
		end
	end
end

function loot.any_died(self: Entity, hit: Hit)
	local params, victim = self.params, hit.victim :: Valuable
	local xp, bears_chest = victim.xp, victim:is("chest_bearer")
	local is_enemy = xp > 0 or bears_chest or victim.def.kind == "Enemy"
	if victim.alive or not is_enemy or run.is_ally(victim) then
		return
	end
	local at = vectors.inside(victim.pos, victim.radius)
	world.add_metric("kills", 1)
	if victim:is("long_boss") then
		world.add_metric("bosses", 1)
		world.add_metric(`slain.{victim.id}`, 1)
	end
	if xp > 0 then
		drop_gem(params, at, xp)
	end
	if bears_chest then
		world.spawn(params.chest, { at = at })
	elseif random.chance(params.coin_odds * run.hero_of(hit.attacker).luck) then
		world.spawn(params.coin, { at = at })
	end
end

return loot
