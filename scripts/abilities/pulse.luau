--!strict
-- Hurts every foe within `range`.

local pulse = {}

function pulse.cast(self: Attachment, power: number)
	local damage = self.damage * power
	for _, foe in world.find({ side = "foes", radius = self.range }) do
		foe:hurt(damage)
	end
end

return pulse
