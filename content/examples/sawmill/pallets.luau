--!strict
-- Stands a pallet on each of the map's tiles for one.

local pallets = {}

function pallets.start(self: Attachment)
	local side = world.tile_size
	for y = side / 2, world.size.y, side do
		for x = side / 2, world.size.x, side do
			if world.tile(vec(x, y)) == self.params.tile then
				world.spawn("pallet", { at = vec(x, y) })
			end
		end
	end
end

return pallets
