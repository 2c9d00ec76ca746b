--!strict
-- `count` swings, evenly spaced round its carrier, the first at the nearest foe. Each deals `damage` in a sector as
-- long as `range`, and drives foes back by `knockback`.
--
-- params: `shape`, the id of a Zone that is left for a moment to be seen, whose look's `arc` is also the swing's.

local foes = require("../foes")
local hits = require("../hits")
local numbers = require("../numbers")
local sectors = require("../sectors")
local vectors = require("../vectors")

local sweep = {}

function sweep.cast(self: Attachment, power: number)
	local shape, range, count, damage = self.params.shape, self.range, numbers.whole(self.count), self.damage * power
	local way, arc = foes.way(self, range), sectors.arc(shape)
	for index = 1, count do
		local facing = vectors.turn(way, 2 * math.pi * (index - 1) / count)
		local sector: Query = { side = "foes", radius = range, arc = arc, facing = facing }
		self:spawn(shape, { facing = facing, stats = { radius = range } })
		local refused = {}
		for _, foe in world.find(sector) do
			if not hits.land(foe, damage) then
				table.insert(refused, foe)
			end
		end
		sector.except = refused
		world.repel(sector, self.knockback)
		-- A foe that it has hit may have taken it away.
		if not self.alive then
			return
		end
	end
end

return sweep
