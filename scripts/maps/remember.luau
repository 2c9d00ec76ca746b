--!strict
-- A behaviour of a `Map`, with which the match finds it as it was left. Tiles that were changed stay so. Of the bodies
-- and pickups that the map starts with, those that had gone stay gone, and the rest keep their place and health.
--
-- A map is known by its id and the tiles that it starts with, so a generated one needs the same `seed` each time.

type Fate = { entity: Entity, alive: boolean, at: vector, hp: number }
type Memory = { tiles: { [number]: string }, things: { [string]: Fate } }

local LAYERS: { any } = { "body", "pickup" }

local remember = {}

local function columns(): number
	return math.ceil(world.size.x / world.tile_size)
end

--- The middle of the cell at `index`, counting row by row from 1.
local function point(index: number, across: number, side: number): vector
	return vec((index - 1) % across + 0.5, (index - 1) // across + 0.5) * side
end

local function read_tiles(): { string }
	local across, side = columns(), world.tile_size
	local tiles = {}
	for index = 1, across * math.ceil(world.size.y / side) do
		tiles[index] = world.tile(point(index, across, side))
	end
	return tiles
end

local function checksum(tiles: { string }): number
	local sum = 0
	for _, tile in tiles do
		sum = (sum * 31 + utf8.codepoint(tile)) % 2 ^ 32
	end
	return sum
end

--- What the map has just spawned, each by a name that it will have again on the next visit.
local function name_newcomers(): { [string]: Entity }
	local things, seen = {}, {}
	for _, layer in LAYERS do
		for _, thing in world.find({ layer = layer }) do
			if thing.age == 0 and not thing.seat then
				local name = `{thing.id} {thing.pos}`
				seen[name] = (seen[name] or 0) + 1
				things[`{name} {seen[name]}`] = thing
			end
		end
	end
	return things
end

function remember.start(self: Attachment)
	local state = self.state
	local tiles = read_tiles()
	state.key = `{self.id} {checksum(tiles)}`
	state.tiles = table.concat(tiles)
	state.things = name_newcomers()

	local memory: Memory? = world.match:get(state.key)
	if not memory then
		return
	end
	for index, tile in memory.tiles do
		world.set_tile(point(index, columns(), world.tile_size), tile)
	end
	for name, thing: Entity in state.things do
		local fate: Fate? = memory.things[name]
		-- One that is alive even now came along with the match.
		if fate and (not fate.alive or fate.entity.alive) then
			thing:remove()
		elseif fate then
			thing.pos = fate.at
			thing.hp = fate.hp
		end
	end
end

function remember.stop(self: Attachment)
	local state = self.state
	local memory: Memory = { tiles = {}, things = {} }
	local tiles = read_tiles()
	local index = 0
	for _, code in utf8.codes(state.tiles) do
		index += 1
		if tiles[index] ~= utf8.char(code) then
			memory.tiles[index] = tiles[index]
		end
	end
	for name, thing: Entity in state.things do
		memory.things[name] = { entity = thing, alive = thing.alive, at = thing.pos, hp = thing.hp }
	end
	world.match:set(state.key, memory)
end

return remember
