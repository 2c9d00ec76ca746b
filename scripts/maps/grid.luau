--!strict
-- A map's tiles while a generator works on them. Places and sizes are in cells, counted from 0.

--- Both corners are included.
export type Box = { low: vector, high: vector }
export type Grid = { size: vector, cells: { string }, legend: { [string]: { solid: boolean? } } }

local BARE = " "
local ONE = vec(1, 1)

local grid = { BARE = BARE, ONE = ONE }

--- As large as the `map`, and all of one tile.
function grid.new(map: Attachment, tile: string): Grid
	local size = vector.ceil(world.size / world.tile_size)
	return { size = size, cells = table.create(size.x * size.y, tile), legend = map.def.legend }
end

function grid.cell(at: vector): Box
	return { low = at, high = at }
end

--- The characters of a row, each of which may be several bytes.
function grid.characters(row: string): { string }
	local characters = {}
	for _, code in utf8.codes(row) do
		table.insert(characters, utf8.char(code))
	end
	return characters
end

--- What lies outside the map is left out.
function grid.fill(self: Grid, box: Box, tile: string)
	local low, high = vector.max(box.low, vector.zero), vector.min(box.high, self.size - ONE)
	for y = low.y, high.y do
		for x = low.x, high.x do
			self.cells[y * self.size.x + x + 1] = tile
		end
	end
end

--- Whether nothing solid is in a box, or within `margin` of it. All that lies outside the map is solid.
function grid.is_open(self: Grid, box: Box, margin: number): boolean
	local low, high = box.low - ONE * math.ceil(margin), box.high + ONE * math.ceil(margin)
	if low.x < 0 or low.y < 0 or high.x >= self.size.x or high.y >= self.size.y then
		return false
	end
	for y = low.y, high.y do
		for x = low.x, high.x do
			local entry = self.legend[self.cells[y * self.size.x + x + 1]]
			if entry and entry.solid then
				return false
			end
		end
	end
	return true
end

function grid.between(low: vector, high: vector): vector
	return vec(random.spawns.integer(low.x, high.x), random.spawns.integer(low.y, high.y))
end

--- A box of this `size`, inside another if it fits.
function grid.somewhere_in(box: Box, size: vector): Box
	local low = grid.between(box.low, vector.max(box.low, box.high - size + ONE))
	return { low = low, high = low + size - ONE }
end

--- The middle of a cell, in pixels.
function grid.point(cell: vector): vector
	return (cell + ONE / 2) * world.tile_size
end

--- Makes these the world's tiles.
function grid.lay(self: Grid)
	local columns, side = self.size.x, world.tile_size
	for index, tile in self.cells do
		if tile ~= BARE then
			world.set_tile(vec((index - 1) % columns + 0.5, (index - 1) // columns + 0.5) * side, tile)
		end
	end
end

return grid
