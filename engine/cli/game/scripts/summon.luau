--!strict
-- Calls up a monster in front of its carrier. That monster goes when the carrier does.

local summon = {}

function summon.cast(self: Attachment)
	self:spawn(self.params.monster, { at = self.pos + self.facing * self.params.distance })
end

return summon
