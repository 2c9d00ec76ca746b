--!strict
-- Generates one open space inside a wall, cut into yards by partitions that are a tile thick.
--
-- params: `plots` across and down; `wall` and `post`, the legend's characters for the outer wall and for where
-- partitions meet; `partitions`, of which one is dealt to each two neighbours; `apart`, the least tiles between
-- two openings; and those of ./furnish.

local furnish = require("./furnish")
local grid = require("./grid")
local lists = require("../lists")

--- Each of its `openings` is a run of characters, which is put somewhere along it.
type Partition = { tile: string, openings: { string } }

local ONE = grid.ONE

local yards = {}

local function divide(
	tiles: grid.Grid,
	from: vector,
	along: vector,
	length: number,
	partition: Partition,
	apart: number
)
	grid.fill(tiles, { low = from, high = from + along * (length - 1) }, partition.tile)
	local openings = lists.shuffle(table.clone(partition.openings), random.spawns)
	-- A tile stays at each end, and the tiles to spare are dealt before the openings.
	local spare, at = length - 2 - #grid.characters(table.concat(openings)) - (#openings - 1) * apart, 1
	assert(spare >= 0, `the openings of a partition of "{partition.tile}" don't fit in its {length} tiles`)
	for _, opening in openings do
		local skipped = random.spawns.integer(0, spare)
		spare, at = spare - skipped, at + skipped
		for _, tile in grid.characters(opening) do
			grid.fill(tiles, grid.cell(from + along * at), tile)
			at += 1
		end
		at += apart
	end
end

function yards.start(self: Attachment)
	local params = self.params
	local tiles, plots, boxes = grid.new(self, params.wall), vec(params.plots[1], params.plots[2]), {}
	local function corner(x: number, y: number): vector
		return vector.floor(vec(x * (tiles.size.x - 1) / plots.x, y * (tiles.size.y - 1) / plots.y))
	end
	-- From a deck, so that no seed is left without one sort.
	local deck: { Partition } = {}
	local function deal(): Partition
		deck = if #deck > 0 then deck else lists.shuffle(table.clone(params.partitions), random.spawns)
		return table.remove(deck) :: Partition
	end
	for y = 1, plots.y do
		for x = 1, plots.x do
			local low, far = corner(x - 1, y - 1) + ONE, corner(x, y)
			table.insert(boxes, { low = low, high = far - ONE })
			grid.fill(tiles, boxes[#boxes], grid.BARE)
			if x < plots.x then
				divide(tiles, vec(far.x, low.y), vec(0, 1), far.y - low.y, deal(), params.apart)
			end
			if y < plots.y then
				divide(tiles, vec(low.x, far.y), vec(1, 0), far.x - low.x, deal(), params.apart)
			end
			if x < plots.x and y < plots.y then
				grid.fill(tiles, grid.cell(far), params.post)
			end
		end
	end
	furnish(tiles, boxes, params)
end

return yards
