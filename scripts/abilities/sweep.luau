--!strict
-- `count` swings, evenly spaced round its carrier, the first at the nearest foe. Each deals `damage` in a sector as
-- long as `range`, and drives foes back by `knockback`.
--
-- params: `shape`, the id of a Zone that is left for a moment to be seen, whose look's `arc` is also the swing's.

local foes = require("../foes")
local vectors = require("../vectors")

local sweep = {}

function sweep.cast(self: Attachment, power: number)
	local shape, range, count, damage = self.params.shape, self.range, math.floor(self.count), self.damage * power
	local way, arc = foes.way(self, range), math.rad(content.get(shape).look.arc)
	for index = 1, count do
		local facing = vectors.turn(way, 2 * math.pi * (index - 1) / count)
		local sector: Query = { side = "foes", radius = range, arc = arc, facing = facing }
		self:spawn(shape, { facing = facing, stats = { radius = range } })
		for _, foe in world.find(sector) do
			foe:hurt(damage)
		end
		world.repel(sector, self.knockback)
	end
end

return sweep
