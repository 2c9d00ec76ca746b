--!strict
-- Stands a prop on every tile whose character is among the params' `props`.

local furnish = {}

function furnish.start(self: Attachment)
	local side = world.tile_size
	for y = side / 2, world.size.y, side do
		for x = side / 2, world.size.x, side do
			local prop = self.params.props[world.tile(vec(x, y))]
			if prop then
				world.spawn(prop, { at = vec(x, y) })
			end
		end
	end
end

return furnish
