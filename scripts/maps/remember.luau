--!strict
-- A behaviour of a `Map`, with which the match finds it as it was left. Tiles that were changed stay so. Of the bodies
-- and pickups that the map starts with, those that had gone stay gone, and the rest keep their place and health.
--
-- A map is known by its id and the tiles that it starts with, so a generated one needs the same `seed` each time.

type Fate = { entity: Entity, alive: boolean, at: vector, hp: number }
type Change = { at: vector, tile: string }
type Memory = { tiles: { Change }, things: { [string]: Fate } }

local LAYERS: { any } = { "body", "pickup" }

local remember = {}

local function point(column: number, row: number, side: number): vector
	return vec(column - 0.5, row - 0.5) * side
end

--- Each row of the map as one string, with a tile's name on each line.
local function read_rows(): { string }
	local side = world.tile_size
	local size = vector.ceil(world.size / side)
	local rows, names = {}, {}
	for row = 1, size.y do
		for column = 1, size.x do
			names[column] = world.tile(point(column, row, side))
		end
		rows[row] = table.concat(names, "\n")
	end
	return rows
end

--- A number that tells one arrangement of tiles from another.
local function checksum(rows: { string }): number
	local sum = 0
	for _, row in rows do
		local padded = row .. "   "
		for offset = 1, #row, 4 do
			sum = (sum * 31 + string.unpack("<I4", padded, offset)) % (2 ^ 40 - 87)
		end
	end
	return sum
end

--- The tiles of `now` that differ from those of `before`.
local function changes(before: { string }, now: { string }): { Change }
	local changed = {}
	for row, text in now do
		if before[row] and text ~= before[row] then
			local were = string.split(before[row], "\n")
			for column, tile in string.split(text, "\n") do
				if tile ~= were[column] then
					table.insert(changed, { at = point(column, row, world.tile_size), tile = tile })
				end
			end
		end
	end
	return changed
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
	state.rows = read_rows()
	state.key = `{self.id} {checksum(state.rows)}`
	state.things = name_newcomers()

	local memory: Memory? = world.match:get(state.key)
	if not memory then
		return
	end
	for _, change in memory.tiles do
		world.set_tile(change.at, change.tile)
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
	local memory: Memory = { tiles = changes(state.rows, read_rows()), things = {} }
	for name, thing: Entity in state.things do
		memory.things[name] = { entity = thing, alive = thing.alive, at = thing.pos, hp = thing.hp }
	end
	world.match:set(state.key, memory)
end

return remember
