-- Building on the field, and watching bodies cross it.

local ground = {}

function ground.centre(x: number, y: number): vector
	return vec(x + 0.5, y + 0.5) * 40
end

function ground.fill(tile: string, left: number, top: number, right: number, bottom: number)
	for x = left, right do
		for y = top, bottom do
			world.set_tile(ground.centre(x, y), tile)
		end
	end
end

--- Builds a wall down column 20, with a door in each of these rows.
function ground.wall(doors: { number })
	ground.fill("#", 20, 0, 20, 19)
	for _, row in doors do
		world.set_tile(ground.centre(20, row), " ")
	end
end

--- Spawns a body and sends it to `to`: a chaser by a bait, and any other by `go_to`.
function ground.send(id: string, from: vector, to: vector, stats: { [string]: number }?): Entity
	local body = world.spawn(id, { at = from, stats = stats })
	if id == "chaser" then
		world.spawn("bait", { at = to })
	else
		body:go_to(to)
	end
	return body
end

return ground
