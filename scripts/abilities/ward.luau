--!strict
-- Drives foes within `range` back by `knockback`, and puts out their shots.
--
-- params: `stops`, the tag of the shots that it puts out.

local ward = {}

function ward.cast(self: Attachment)
	world.repel({ side = "foes", radius = self.range }, self.knockback)
	for _, shot in world.find({ layer = "shot", side = "foes", tag = self.params.stops, radius = self.range }) do
		shot:remove()
	end
end

return ward
