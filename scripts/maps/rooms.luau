--!strict
-- Generates rooms joined by corridors. The map is cut into plots with a room in each; neighbours are joined until all
-- are connected and no room is a dead end. Pillars and props stand clear of all else, so a body can run round them.
--
-- It sets on the match "spots", open points in the rooms, and "rooms", each with the corners `low` and `high`.
--
-- params, in tiles: `plots` across and down; `smallest` room, over half a plot; `corridor` width; `clearance` round an obstacle.
-- Also `loops`, the odds of each needless corridor; `wall`, a character of the legend; `spots` for each room; and
-- `obstacles`, each with a `tile`, its `sizes`, `tries` for each room, and perhaps a `prop` to spawn on it.

local lists = require("../lists")

--- Cells, with both corners included.
type Box = { low: vector, high: vector }
type Grid = { columns: number, cells: { string } }
type Obstacle = { tile: string, sizes: { { number } }, tries: number, prop: string? }

local FLOOR = " "
local ONE = vec(1, 1)

local rooms = {}

local function fill(grid: Grid, box: Box, tile: string)
	for y = box.low.y, box.high.y do
		for x = box.low.x, box.high.x do
			grid.cells[y * grid.columns + x + 1] = tile
		end
	end
end

local function is_open(grid: Grid, box: Box, margin: number): boolean
	for y = box.low.y - margin, box.high.y + margin do
		for x = box.low.x - margin, box.high.x + margin do
			if grid.cells[y * grid.columns + x + 1] ~= FLOOR then
				return false
			end
		end
	end
	return true
end

local function between(low: vector, high: vector): vector
	return vec(random.spawns.integer(low.x, high.x), random.spawns.integer(low.y, high.y))
end

local function somewhere_in(box: Box, size: vector): Box
	local low = between(box.low, vector.max(box.low, box.high - size + ONE))
	return { low = low, high = low + size - ONE }
end

local function middle(box: Box): vector
	return (box.low + box.high + ONE) / 2 * world.tile_size
end

local function lay_rooms(size: vector, params: any): { Box }
	local plots, boxes = vec(params.plots[1], params.plots[2]), {}
	local plot, smallest = vector.floor(size / plots), vec(params.smallest[1], params.smallest[2])
	for y = 0, plots.y - 1 do
		for x = 0, plots.x - 1 do
			local corner = vec(x * plot.x, y * plot.y)
			local inside = { low = corner + ONE, high = corner + vec(plot.x, plot.y) - ONE * 2 }
			table.insert(boxes, somewhere_in(inside, between(smallest, inside.high - inside.low + ONE)))
		end
	end
	return boxes
end

--- Which rooms to join: Kruskal's tree over neighbouring plots, and then the loops.
local function choose_links(count: number, across: number, loops: number): { { number } }
	local neighbours, group, doors = {}, {}, table.create(count, 0)
	for room = 1, count do
		group[room] = room
		if room % across ~= 0 then
			table.insert(neighbours, { room, room + 1 })
		end
		if room + across <= count then
			table.insert(neighbours, { room, room + across })
		end
	end
	local links, spare = {}, {}
	local function link(pair: { number })
		table.insert(links, pair)
		doors[pair[1]] += 1
		doors[pair[2]] += 1
	end
	for _, pair in lists.shuffle(neighbours, random.spawns) do
		local kept, merged = group[pair[1]], group[pair[2]]
		if kept == merged then
			table.insert(spare, pair)
			continue
		end
		link(pair)
		for room, its in group do
			group[room] = if its == merged then kept else its
		end
	end
	for _, pair in spare do
		if math.min(doors[pair[1]], doors[pair[2]]) < 2 or random.spawns.chance(loops) then
			link(pair)
		end
	end
	return links
end

--- Out of `a`, sideways half way, and into `b`, which is to its right or below it.
local function dig(grid: Grid, a: Box, b: Box, width: number)
	local brush = ONE * width
	local along = if b.low.x > a.high.x then vec(1, 0) else vec(0, 1)
	local across = vec(along.y, along.x)
	local from, to = somewhere_in(a, brush).low, somewhere_in(b, brush).low
	-- A bend with no wall either side of it would merge the rooms.
	if vector.dot(b.low - a.high, along) <= width + 2 then
		local shared = somewhere_in({ low = vector.max(a.low, b.low), high = vector.min(a.high, b.high) }, brush).low
		from, to = from * along + shared * across, to * along + shared * across
	end
	local half_way = vector.floor((a.high + b.low + ONE * 2 - brush) / 2) * along
	local bends = { from, half_way + from * across, half_way + to * across, to }
	for leg = 1, #bends - 1 do
		local first, second = bends[leg], bends[leg + 1]
		fill(grid, { low = vector.min(first, second), high = vector.max(first, second) + brush - ONE }, FLOOR)
	end
end

local function furnish(grid: Grid, room: Box, obstacle: Obstacle, clearance: number)
	local inner = { low = room.low + ONE * clearance, high = room.high - ONE * clearance }
	for _ = 1, obstacle.tries do
		local size = random.spawns.pick(obstacle.sizes)
		local box = somewhere_in(inner, vec(size[1], size[2]))
		if is_open(grid, box, clearance) then
			fill(grid, box, obstacle.tile)
			if obstacle.prop then
				world.spawn(obstacle.prop, { at = middle(box) })
			end
		end
	end
end

local function find_spots(grid: Grid, room: Box, count: number): { vector }
	local open = {}
	for y = room.low.y, room.high.y do
		for x = room.low.x, room.high.x do
			local cell = { low = vec(x, y), high = vec(x, y) }
			if is_open(grid, cell, 1) then
				table.insert(open, middle(cell))
			end
		end
	end
	return table.move(lists.shuffle(open, random.spawns), 1, count, 1, {})
end

function rooms.start(self: Attachment)
	local params, side = self.params, world.tile_size
	local size = vector.ceil(world.size / side)
	local grid: Grid = { columns = size.x, cells = table.create(size.x * size.y, params.wall) }
	local boxes = lay_rooms(size, params)
	for _, box in boxes do
		fill(grid, box, FLOOR)
	end
	for _, pair in choose_links(#boxes, params.plots[1], params.loops) do
		dig(grid, boxes[pair[1]], boxes[pair[2]], params.corridor)
	end

	local spots, corners = {}, {}
	for _, box in boxes do
		for _, obstacle in params.obstacles do
			furnish(grid, box, obstacle, params.clearance)
		end
		for _, spot in find_spots(grid, box, params.spots) do
			table.insert(spots, spot)
		end
		table.insert(corners, { low = box.low * side, high = (box.high + ONE) * side })
	end
	for index, tile in grid.cells do
		if tile ~= FLOOR then
			world.set_tile(vec((index - 1) % size.x + 0.5, (index - 1) // size.x + 0.5) * side, tile)
		end
	end
	world.match:set("spots", spots)
	world.match:set("rooms", corners)
end

return rooms
