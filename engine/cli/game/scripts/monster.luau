--!strict
-- Sleeps until it sees the hero or is hurt, and may drop something when it dies.

local monster = {}

local function wake(self: Entity)
	local sleep = self:attachment("asleep")
	if sleep then
		sleep:remove()
	end
	self:cancel("glance")
end

function monster.start(self: Entity)
	self:every(self.params.glance, "glance")
end

function monster.glance(self: Entity)
	if not self:attachment("warded") and world.nearest({ side = "foes", radius = self.sight, seen = true }) then
		wake(self)
	end
end

monster.damaged = wake

function monster.died(self: Entity)
	for _, drop in self.params.drops do
		if random.chance(drop.chance) then
			world.spawn(drop.id, { at = self.pos + random.direction() * self.radius })
		end
	end
end

return monster
