--!strict
-- A behaviour of a `Map`, with which the match finds it as it was left. Tiles that were changed stay so. Of the bodies
-- and pickups that the map starts with, those that had gone stay gone, and the rest keep their place and health.
--
-- A map is known by its id and the tiles that its script lays, so a generated one needs the same `seed` each time.

type Fate = { entity: Entity, alive: boolean, at: vector, hp: number }
type Laid = { [string]: { [vector]: string } }
type Change = { at: vector, tile: string, layer: string }
type Memory = { tiles: { Change }, things: { [string]: Fate } }

local LAYERS: { any } = { "body", "pickup" }

--- The square of any number below this is still exact.
local PRIME = 2 ^ 26 - 5

local remember = {}

local function code_of(name: string): number
	local code = 0
	for index = 1, #name do
		code = (code * 65599 + string.byte(name, index)) % PRIME
	end
	return code
end

--- A number that tells one arrangement of tiles from another, in whatever order they come.
local function checksum(laid: Laid): number
	local codes: { [string]: number } = {}
	local sum = 0
	for _, tiles in laid do
		for at, tile in tiles do
			codes[tile] = codes[tile] or code_of(tile)
			local code = (codes[tile] + math.floor(at.x) * 7919 + math.floor(at.y) * 104729) % PRIME
			sum += code * code % PRIME
		end
	end
	return sum
end

--- What must be laid to turn `before` into the tiles as they are now.
local function changes_since(before: Laid): { Change }
	local changes = {}
	for layer, tiles in world.laid_tiles() do
		local were: { [vector]: string } = before[layer] or {}
		for at, tile in tiles do
			if tile ~= were[at] then
				table.insert(changes, { at = at, tile = tile, layer = layer })
			end
		end
		for at in were do
			if not tiles[at] then
				table.insert(changes, { at = at, tile = world.tile(at, layer), layer = layer })
			end
		end
	end
	return changes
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
	local laid = world.laid_tiles()
	-- Rewinding shares what the world holds, but copies `state`.
	self:set("remember.laid", laid)
	state.key = `{self.id} {checksum(laid)}`
	state.things = name_newcomers()

	local memory: Memory? = world.match:get(state.key)
	if not memory then
		return
	end
	for _, change in memory.tiles do
		-- A reload may have taken its tile or its layer away.
		pcall(world.set_tile, change.at, change.tile, change.layer)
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
	local memory: Memory = { tiles = changes_since(self:get("remember.laid")), things = {} }
	for name, thing: Entity in state.things do
		memory.things[name] = { entity = thing, alive = thing.alive, at = thing.pos, hp = thing.hp }
	end
	world.match:set(state.key, memory)
end

return remember
