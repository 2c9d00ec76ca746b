--!strict
-- Leads to the next floor, or wins the game, once nothing guards it.

local stairs = {}

function stairs.touch(self: Entity)
	if self:attachment("warded") then
		return
	end
	local floor = content.get(world.map).params
	if floor and floor.next then
		world.set_map(floor.next, { at = "start" })
	else
		world.finish("win")
	end
end

return stairs
