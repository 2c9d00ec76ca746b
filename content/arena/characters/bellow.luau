--!strict
-- Warns those in range as the breath is drawn, and spares whoever heeds it.

local bellow = {}

function bellow.before_cast(self: Attachment)
	for _, foe in world.find({ side = "foes", tag = "fighter", radius = self.range }) do
		world.show(self.params.warning, { at = foe.pos, team = foe.team })
	end
end

function bellow.spares(_self: Attachment, foe: Entity): boolean
	return foe.heading == vector.zero and foe.travel ~= "walking"
end

return bellow
