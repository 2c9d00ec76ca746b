--!strict
-- Weapons' cooldowns are multiplied by `moving` on the move, and by `still` at rest.

local momentum = {}

function momentum.start(self: Attachment)
	self:every(self.params.every, "feel")
end

function momentum.feel(self: Attachment)
	local moving = self.owner.heading ~= vector.zero
	self:modify("cooldown", { times = if moving then self.params.moving else self.params.still, of = "weapon" })
end

return momentum
