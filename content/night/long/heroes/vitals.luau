--!strict
-- The stats that every hero has and the engine doesn't know: `crit`, `regen` and `revivals`.
-- When the run's hero stays down, it sends the signal "fallen" and sets "slayer" on the match.
-- It runs on a character, or on something that one carries.

local run = require("../run")

local vitals = {}

local function body(self: Entity): run.Hero
	return (if self.def.layer then self else self.owner) :: any
end

function vitals.start(self: Entity)
	self:every(1, "mend")
end

function vitals.mend(self: Entity)
	local hero = body(self)
	-- Mending never raises the fallen, and wasting away never kills.
	if hero.alive then
		hero.hp = math.max(hero.hp + hero.regen, math.min(hero.hp, 1))
	end
end

function vitals.before_deal(self: Entity, hit: Hit)
	local attacker: run.Hero = hit.attacker or self :: any
	if random.chance(attacker.crit / 100) and hit.victim.team ~= self.team then
		hit.amount *= self.params.crit_times
		world.show(self.params.crit_effect, { at = hit.victim.pos })
	end
end

function vitals.died(self: Entity, hit: Hit)
	local hero, params, risen = body(self), self.params, self.state.risen or 0
	-- A companion or a rival may be made like a hero, and the run is not about them.
	local is_the_hero = hero == run.hero()
	if hero.alive then
		return
	elseif risen >= hero.revivals then
		if is_the_hero then
			world.match:set("slayer", hit.attacker and hit.attacker.id)
			world.signal("fallen")
		end
		return
	end
	self.state.risen = risen + 1
	hero.hp = hero.max_hp * params.revive_share
	hero:attach(params.revive_status)
	world.repel({ side = "foes", radius = params.revive_range }, params.revive_range)
	if is_the_hero then
		world.add_metric("revivals", 1)
		run.announce(params.revive_status)
	end
end

return vitals
