--!strict
-- While its action is held, works on the nearest thing within `range`: each `cooldown` it sends that thing `work`,
-- with a Work. The pack declares the carrier's stat `work_rate`, which multiplies its seconds.
--
-- params: `tag`, which the thing must have; `interrupt`, the seconds for which being hurt stops it.

export type Work = { by: Entity, seconds: number }

local interact = {}

function interact.cast(self: Attachment): boolean
	local thing = world.nearest({ tag = self.params.tag, radius = self.range, seen = true })
	if thing then
		thing:send("work", { by = self.owner, seconds = self.cooldown * (self.owner :: any).work_rate })
	end
	return thing ~= nil
end

function interact.damaged(self: Attachment)
	self.cooling = math.max(self.cooling, self.params.interrupt or 0)
end

return interact
