--!strict
-- The stats that every hero has and the engine doesn't know: `crit`, `regen` and `revivals`.
-- A hero that stays down sends the signal "fallen", and sets "slayer" on the match.

local run = require("../run")

local vitals = {}

function vitals.start(self: run.Hero)
	self:every(1, "mend")
end

function vitals.mend(self: run.Hero)
	-- Mending never raises the fallen, and wasting away never kills.
	if self.alive then
		self.hp = math.max(self.hp + self.regen, math.min(self.hp, 1))
	end
end

function vitals.before_deal(self: run.Hero, hit: Hit)
	if random.chance(self.crit / 100) then
		hit.amount *= self.params.crit_times
		world.show(self.params.crit_effect, { at = hit.victim.pos })
	end
end

function vitals.died(self: run.Hero, hit: Hit)
	local params = self.params
	if world.metric("revivals") >= self.revivals then
		world.match:set("slayer", hit.attacker and hit.attacker.id)
		world.signal("fallen")
		return
	end
	world.add_metric("revivals", 1)
	self.hp = self.max_hp * params.revive_share
	self:attach(params.revive_status)
	world.repel({ side = "foes", radius = params.revive_range }, params.revive_range)
	run.announce(params.revive_status)
end

return vitals
