--!strict
-- Puts something down `range` ahead of its carrier, or short of a wall. It takes the ability's `damage`.
--
-- params: `thing`, the id of an entity; `most`, how many can stand before the oldest goes.

local made = require("../made")

local place = {}

function place.cast(self: Attachment, power: number)
	local params, from = self.params, self.pos
	local to = from + self.facing * self.range
	local wall = world.ray(from, to, content.stat(params.thing, "radius"))
	self:spawn(params.thing, { at = if wall then wall.at else to, stats = { damage = self.damage * power } })
	local standing = made.list(self, params.thing)
	for index = 1, #standing - math.floor(params.most or math.huge) do
		standing[index]:remove()
	end
end

return place
