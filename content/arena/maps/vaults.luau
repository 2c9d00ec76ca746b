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
	local all, cells = {}, {}
	for y = side / 2, size.y, side do
		for x = side / 2, size.x, side do
			local at = vec(x, y)
			if crossings.at(at) then
				local turned = TURNED[world.tile(at)]
				if turned and is_solid(at - vec(0, side)) and is_solid(at + vec(0, side)) then
					world.set_tile(at, turned)
				end
				table.insert(all, at)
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

function vaults.any_died(self: Attachment, hit: Hit)
	local fighters = self.state.fighters
	local index = table.find(fighters, hit.victim)
	if index and not hit.victim.alive then
		table.remove(fighters, index)
	end
end

function vaults.look(self: Attachment)
	local state = self.state
	for _, fighter: Entity in state.fighters do
		local cell = fighter.pos // state.side
		local at: vector? = state.cells[cell.y * state.width + cell.x]
		local entered = if at and at ~= state.on[fighter] then crossings.at(at) else nil
		state.on[fighter] = at
		if entered and entered.kind ~= "standing" then
			world.show("vault", { at = at })
			world.add_metric("vaults", 1)
			world.signal("vaulted", { by = fighter, at = at })
		end
	end
end

return vaults
