--!strict
-- Throws a pallet down. It sends the signal "pallet_dropped", with `by` and `at`.

local crossings = require("./crossings")
local grant = require("@scripts/grants")

local drop = {}

--- Whoever is in the gap is put out of it on one side.
local function clear(pallet: crossings.Crossing, body: Entity, side: vector)
	local room = world.tile_size / 2 + body.radius
	local apart = vector.abs(body.pos - pallet.at)
	if math.max(apart.x, apart.y) < room then
		body.pos = pallet.at + side * room
	end
end

local function throw_down(self: Attachment, pallet: crossings.Crossing)
	local owner, at, params = self.owner, pallet.at, self.params
	-- From inside the gap, it lands between the survivor and whoever is after them.
	local inside = math.abs(vector.dot(owner.pos - at, pallet.way)) < world.tile_size / 2
	local chaser = if inside then world.nearest({ side = "foes", tag = "fighter", radius = owner.sight }) else nil
	local safe = if chaser then -crossings.side(pallet, chaser.pos) else crossings.side(pallet, owner.pos)
	if inside then
		clear(pallet, owner, safe)
	end
	for _, foe in world.find({ at = at, side = "foes", tag = "fighter", radius = params.crush, seen = true }) do
		if vector.magnitude(foe.pos - at) <= params.crush then
			clear(pallet, foe, -safe)
			local was_helpless = foe:is("helpless")
			grant(self, foe, params.applies)
			world.add_metric("pallet_stuns", if foe:is("helpless") and not was_helpless then 1 else 0)
		end
	end
	world.set_tile(at, string.upper(world.tile(at)))
	world.show("pallet_dropped", { at = at })
	world.add_metric("pallets_dropped", 1)
	world.signal("pallet_dropped", { by = owner, at = at })
end

function drop.try(self: Attachment, last_chance: number)
	local pallet = crossings.nearest(crossings.all(), "standing", self.pos, self.params.reach)
	if pallet and not self.owner:is("helpless") then
		throw_down(self, pallet)
	elseif world.time < last_chance then
		self:after(self.cooldown, "try", last_chance)
	end
end

function drop.press(self: Attachment)
	local params = self.params
	local at_work = world.nearest({ tag = "interactive", radius = self.range, seen = true })
	if not at_work or world.nearest({ side = "foes", tag = "fighter", radius = params.alarm, seen = true }) then
		drop.try(self, world.time + params.buffer)
	end
end

return drop
