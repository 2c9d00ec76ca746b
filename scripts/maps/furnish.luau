--!strict
-- Finishes a generated map: stamps pieces into its rooms, turned and mirrored at random, and lays the tiles.
--
-- A piece is any definition with `rows` of the legend's characters, in which a space changes nothing. Its `props` are
-- the ids of entities by character: each is spawned on a tile of `plinth`.
--
-- It sets on the match "spots", open points in the rooms, and "rooms", each with the corners `low` and `high`.
--
-- The generator's params: `plinth`; `spots` for each room; and `furniture`, a list of Lots.

local grid = require("./grid")
local lists = require("../lists")

type Lot = {
	--- Of its pieces.
	tag: string,
	--- For each room: how many pieces at most, and how many are tried.
	most: number,
	tries: number,
	--- The open tiles that each has all round it, so that a body can run round.
	clearance: number,
	--- Whether no piece is used twice.
	unique: boolean?,
}

local ONE = grid.ONE

--- Returns whether there was room.
local function stamp(tiles: grid.Grid, room: grid.Box, piece: Def, clearance: number, plinth: string): boolean
	local rows, width = {}, 0
	for y, row in piece.rows do
		rows[y] = grid.characters(row)
		width = math.max(width, #rows[y])
	end
	local turned = random.spawns.chance(0.5)
	local size = if turned then vec(#rows, width) else vec(width, #rows)
	local box = grid.somewhere_in({ low = room.low + ONE * clearance, high = room.high - ONE * clearance }, size)
	if vector.max(box.high, room.high) ~= room.high or not grid.is_open(tiles, box, clearance) then
		return false
	end
	local mirror = grid.between(vector.zero, ONE)
	for y, row in rows do
		for x, tile in row do
			local offset = if turned then vec(y - 1, x - 1) else vec(x - 1, y - 1)
			local cell, prop = box.low + vector.abs(mirror * (size - ONE) - offset), piece.props and piece.props[tile]
			if prop then
				world.spawn(prop, { at = grid.point(cell) })
			end
			if tile ~= grid.BARE then
				grid.fill(tiles, grid.cell(cell), if prop then plinth else tile)
			end
		end
	end
	return true
end

local function share_out(tiles: grid.Grid, rooms: { grid.Box }, lot: Lot, plinth: string)
	local pieces = content.list({ tag = lot.tag })
	for _, room in lists.shuffle(table.clone(rooms), random.spawns) do
		local placed = 0
		for _ = 1, lot.tries do
			if #pieces == 0 or placed + 1 > lot.most then
				break
			end
			local index = random.spawns.integer(1, #pieces)
			if stamp(tiles, room, pieces[index], lot.clearance, plinth) then
				placed += 1
				if lot.unique then
					table.remove(pieces, index)
				end
			end
		end
	end
end

local function find_spots(tiles: grid.Grid, room: grid.Box, count: number): { vector }
	local open = {}
	for y = room.low.y, room.high.y do
		for x = room.low.x, room.high.x do
			if grid.is_open(tiles, grid.cell(vec(x, y)), 1) then
				table.insert(open, vec(x, y))
			end
		end
	end
	local spots = {}
	for index = 1, math.min(count, #open) do
		spots[index] = grid.point(table.remove(open, random.spawns.integer(1, #open)) :: vector)
	end
	return spots
end

return function(tiles: grid.Grid, rooms: { grid.Box }, params: any)
	for _, lot in params.furniture or {} do
		share_out(tiles, rooms, lot, params.plinth)
	end
	local spots, corners, side = {}, {}, world.tile_size
	for _, room in rooms do
		for _, spot in find_spots(tiles, room, params.spots or 0) do
			table.insert(spots, spot)
		end
		table.insert(corners, { low = room.low * side, high = (room.high + ONE) * side })
	end
	grid.lay(tiles)
	world.match:set("spots", spots)
	world.match:set("rooms", corners)
end
