--!strict
-- Lays a stage out from the match's seed: fixtures on a lattice, so that there is always a way between them.
--
-- params: `stripes`, characters of the legend for whole rows, by their number;
-- `wall`, the character under a fixture; `fixtures`, each a `thing` to see, a `size` in tiles and a `weight`;
-- `spacing`, tiles from one to the next; `jitter`, how many they may stray by; `chance`, the odds of each;
-- `clearing`, the distance from the start that is left open; `favours`, what the horde's weights are multiplied by,
-- by tag; `music`, the id of a Sound.

local lists = require("@scripts/lists")

type Fixture = { thing: string, size: { number }, weight: number }

local stage = {}

local function middle(x: number, y: number): vector
	return vec(x + 0.5, y + 0.5) * world.tile_size
end

local function build(fixture: Fixture, left: number, top: number, wall: string)
	local width, height = fixture.size[1], fixture.size[2]
	for x = left, left + width - 1 do
		for y = top, top + height - 1 do
			world.set_tile(middle(x, y), wall)
		end
	end
	world.spawn(fixture.thing, { at = middle(left + (width - 1) / 2, top + (height - 1) / 2) })
end

function stage.start(self: Attachment)
	local params, tiles, dice = self.params, world.size // world.tile_size, random.spawns
	for row, character in params.stripes do
		for x = 0, tiles.x - 1 do
			world.set_tile(middle(x, tonumber(row) :: number), character)
		end
	end
	local fixtures: { Fixture }, weights = {}, {}
	for _, fixture in params.fixtures do
		table.insert(fixtures, fixture)
		table.insert(weights, fixture.weight)
	end
	for row = 2, tiles.y - 3 - params.jitter, params.spacing do
		for column = 2, tiles.x - 3 - params.jitter, params.spacing do
			local x, y = column + dice.integer(0, params.jitter), row + dice.integer(0, params.jitter)
			local fixture = fixtures[lists.weighted(weights, dice) or 0]
			local open = vector.magnitude(middle(x, y) - world.size / 2) < params.clearing
			if fixture and dice.chance(params.chance) and not open then
				build(fixture, x, y, params.wall)
			end
		end
	end
end

return stage
