--!strict
-- Finds the map's crossings, turns each to suit its wall, and notices who climbs over one. That sends the signal
-- "vaulted", with `by` and `at`, and counts in the metric "vaults".

local crossings = require("./crossings")

local TURNED: { [string]: string } = { w = "v", p = "q", P = "Q" }

local vaults = {}

function vaults.start(self: Attachment)
	local side, legend, size = world.tile_size, self.def.legend, world.size
	local function is_solid(at: vector): boolean
		local entry = legend[world.tile(at)]
		return entry ~= nil and entry.solid == true
	end
	local all: { crossings.Crossing }, cells = {}, {}
	for y = side / 2, size.y, side do
		for x = side / 2, size.x, side do
			local at = vec(x, y)
			local tile = world.tile(at)
			if crossings.KINDS[tile] then
				local turned = is_solid(at - vec(0, side)) and is_solid(at + vec(0, side))
				world.set_tile(at, turned and TURNED[tile] or tile)
				table.insert(all, { at = at, way = if turned then vec(1, 0) else vec(0, 1) })
				cells[y // side * size.x + x // side] = at
			end
		end
	end
	world.match:set("crossings", all)
	local state = self.state
	state.side, state.width, state.cells, state.fighters, state.on = side, size.x, cells, {}, {}
	for _, name in { "vaults", "pallets_dropped", "pallets_broken", "pallet_stuns" } do
		world.set_metric(name, 0)
	end
	self:every(self.params.every, "look")
end

function vaults.any_start(self: Attachment, other: Entity)
	if other.def.kind == "Character" then
		table.insert(self.state.fighters, other)
	end
end

function vaults.look(self: Attachment)
	local state = self.state
	for index, fighter: Entity in state.fighters do
		local cell = fighter.pos // state.side
		local at: vector? = state.cells[cell.y * state.width + cell.x]
		local kind = if at and at ~= state.on[index] then crossings.kind(at) else nil
		state.on[index] = at
		if kind == "window" or kind == "dropped" then
			world.show("vault", { at = at })
			world.add_metric("vaults", 1)
			world.signal("vaulted", { by = fighter, at = at })
		end
	end
end

return vaults
