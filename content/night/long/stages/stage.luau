--!strict
-- Lays a stage out from the match's seed.
--
-- params: `rows` and `columns`, characters of the legend for whole lines, by their number, and `crossing` for where they
-- meet; `fixtures` and `patches`, each a Lattice; `wall`, the character under a fixture; `clearing`, the distance from
-- the start that is left open; `favours`, what the horde's weights are multiplied by, by tag; `music`, a Sound.

local lists = require("@scripts/lists")
local vectors = require("@scripts/vectors")

--- `blocks` is its width and height in tiles, if it is in the way.
type Piece = { id: string, weight: number, blocks: { number }? }
--- From the tile `first`, one of `things` may stand every `spacing` tiles, and up to `jitter` further on.
type Lattice = { first: number, spacing: number, jitter: number, chance: number, things: { Piece } }

local stage = {}

local function middle(x: number, y: number): vector
	return vec(x + 0.5, y + 0.5) * world.tile_size
end

local function lay_lines(params: any)
	local tiles = world.size // world.tile_size
	for row, character in params.rows do
		for x = 0, tiles.x - 1 do
			world.set_tile(middle(x, tonumber(row) :: number), character)
		end
	end
	for column, character in params.columns do
		for y = 0, tiles.y - 1 do
			local crosses = params.rows[tostring(y)]
			world.set_tile(middle(tonumber(column) :: number, y), if crosses then params.crossing else character)
		end
	end
end

local function place(params: any, piece: Piece, left: number, top: number)
	local size = piece.blocks or { 0, 0 }
	local at = middle(left + (size[1] - 1) / 2, top + (size[2] - 1) / 2)
	if piece.blocks and vectors.distance(at, world.size / 2) < params.clearing then
		return
	end
	for x = left, left + size[1] - 1 do
		for y = top, top + size[2] - 1 do
			world.set_tile(middle(x, y), params.wall)
		end
	end
	world.spawn(piece.id, { at = at })
end

local function fill(params: any, lattice: Lattice?)
	if not lattice then
		return
	end
	local last, dice = world.size // world.tile_size, random.spawns
	for row = lattice.first, last.y - 2 - lattice.jitter, lattice.spacing do
		for column = lattice.first, last.x - 3 - lattice.jitter, lattice.spacing do
			local piece = lists.draw(lattice.things, dice, function(thing: Piece)
				return thing.weight
			end)
			if piece and dice.chance(lattice.chance) then
				place(params, piece, column + dice.integer(0, lattice.jitter), row + dice.integer(0, lattice.jitter))
			end
		end
	end
end

function stage.start(self: Attachment)
	local params = self.params
	lay_lines(params)
	fill(params, params.fixtures)
	fill(params, params.patches)
end

return stage
