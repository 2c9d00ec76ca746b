--!strict
-- Generates rooms joined by corridors. The map is cut into plots with a room in each; neighbours are joined until all
-- are connected and no room is a dead end.
--
-- params, in tiles: `plots` across and down; `smallest` room, over half a plot; `corridor` width. Also `wall`, a
-- character of the legend; `loops`, the odds of each needless corridor; `gates`, characters of which one is the only
-- way through each corridor that is left; and those of ./furnish.

local furnish = require("./furnish")
local grid = require("./grid")
local lists = require("../lists")

type Box = grid.Box
type Link = { number }

local ONE = grid.ONE

local rooms = {}

local function lay_rooms(size: vector, params: any): { Box }
	local plots, boxes = vec(params.plots[1], params.plots[2]), {}
	local plot, smallest = vector.floor(size / plots), vec(params.smallest[1], params.smallest[2])
	assert(
		smallest.x <= plot.x - 2 and smallest.y <= plot.y - 2,
		`the smallest room does not fit, with its walls, in a plot of {plot.x} by {plot.y} tiles`
	)
	for y = 0, plots.y - 1 do
		for x = 0, plots.x - 1 do
			local corner = vec(x * plot.x, y * plot.y)
			local inside = { low = corner + ONE, high = corner + vec(plot.x, plot.y) - ONE * 2 }
			table.insert(boxes, grid.somewhere_in(inside, grid.between(smallest, inside.high - inside.low + ONE)))
		end
	end
	return boxes
end

--- Which rooms to join: Kruskal's tree over neighbouring plots, and then the loops. Also the neighbours left apart.
local function choose_links(count: number, across: number, loops: number): ({ Link }, { Link })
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
	local links, spare, apart = {}, {}, {}
	local function link(pair: Link)
		table.insert(links, pair)
		doors[pair[1]] += 1
		doors[pair[2]] += 1
	end
	local function leader(room: number): number
		while group[room] ~= room do
			group[room] = group[group[room]]
			room = group[room]
		end
		return room
	end
	for _, pair in lists.shuffle(neighbours, random.spawns) do
		local kept, merged = leader(pair[1]), leader(pair[2])
		if kept == merged then
			table.insert(spare, pair)
			continue
		end
		link(pair)
		group[merged] = kept
	end
	for _, pair in spare do
		if math.min(doors[pair[1]], doors[pair[2]]) < 2 or random.spawns.chance(loops) then
			link(pair)
		else
			table.insert(apart, pair)
		end
	end
	return links, apart
end

--- Out of `a`, sideways half way, and into `b`, which is to its right or below it. Returns its mouth in `a`'s wall.
local function dig(tiles: grid.Grid, a: Box, b: Box, width: number): Box
	local brush = ONE * width
	local along = if b.low.x > a.high.x then vec(1, 0) else vec(0, 1)
	local across = vec(along.y, along.x)
	local from, to = grid.somewhere_in(a, brush).low, grid.somewhere_in(b, brush).low
	local both = { low = vector.max(a.low, b.low), high = vector.min(a.high, b.high) }
	-- A bend with no wall either side of it would merge the rooms, so near ones that face each other are joined straight.
	if vector.dot(b.low - a.high, along) <= width + 2 and vector.dot(both.high - both.low, across) >= 0 then
		local shared = grid.somewhere_in(both, brush).low
		from, to = from * along + shared * across, to * along + shared * across
	end
	local half_way = vector.floor((a.high + b.low + ONE * 2 - brush) / 2) * along
	local bends = { from, half_way + from * across, half_way + to * across, to }
	for leg = 1, #bends - 1 do
		local first, second = bends[leg], bends[leg + 1]
		local high = vector.max(first, second) + brush - ONE
		grid.fill(tiles, { low = vector.min(first, second), high = high }, grid.BARE)
	end
	local mouth = (a.high + ONE) * along + from * across
	return { low = mouth, high = mouth + across * (width - 1) }
end

function rooms.start(self: Attachment)
	local params = self.params
	local tiles = grid.new(self, params.wall)
	local boxes = lay_rooms(tiles.size, params)
	for _, box in boxes do
		grid.fill(tiles, box, grid.BARE)
	end
	local links, apart = choose_links(#boxes, params.plots[1], params.loops or 0)
	for _, pair in links do
		dig(tiles, boxes[pair[1]], boxes[pair[2]], params.corridor)
	end
	for _, pair in apart do
		if not params.gates or #params.gates == 0 then
			break
		end
		local mouth = dig(tiles, boxes[pair[1]], boxes[pair[2]], params.corridor)
		grid.fill(tiles, mouth, params.wall)
		grid.fill(tiles, grid.somewhere_in(mouth, ONE), random.spawns.pick(params.gates))
	end
	furnish(tiles, boxes, params)
end

return rooms
