--!strict
-- Its `giver` does the carrying.

local vectors = require("@scripts/vectors")

local TICK = 1 / 60

local carried = {}

function carried.start(self: Attachment)
	local butcher = self.giver :: Entity
	local hook = world.nearest({ layer = "shot", id = "hook" })
	-- Bots know nothing of hooks, so one is walked there.
	if hook and butcher.seat and butcher.seat.bot then
		butcher:go_to(hook.pos)
	end
end

function carried.think(self: Attachment)
	local victim, butcher = self.owner, self.giver
	if not butcher or not butcher.alive or butcher:attachment("stun") then
		self:remove()
		return
	end
	local slack = vectors.distance(victim.pos, butcher.pos) - butcher.radius - victim.radius
	victim:shove(vectors.unit(butcher.pos - victim.pos) * math.clamp(slack, 0, self.speed * TICK))
	world.show("chain", { at = butcher.pos, to = victim.pos })

	local hook = world.nearest({ of = butcher, layer = "shot", id = "hook", radius = self.range })
	if hook and slack < self.range then
		victim.pos = hook.pos
		victim:attach("hooked")
		world.add_metric("hooked", 1)
		self:remove()
	end
end

function carried.stop(self: Attachment)
	if self.giver then
		self.giver:go_to(nil)
	end
end

return carried
