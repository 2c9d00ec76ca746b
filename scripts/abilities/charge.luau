--!strict
-- A dash that ends at the first foe within `radius` of its carrier's edge, who takes `damage` and is driven back by
-- `knockback`. It passes one who can take no damage.
--
-- params: `only`, a tag that the foe must have; `applies` to the foe and `miss` to the carrier, grants as in
-- @scripts/grants; `effect`, the id of an Effect that is shown at a hit; `crash`, grants to the carrier with which a
-- wall ends it too.

local dash = require("./dash")
local grant = require("../grants")
local hits = require("../hits")
local show = require("../show")
local vectors = require("../vectors")

--- It has crashed, and not glanced off, when a wall leaves it less than this share of its speed.
local GLANCING = 0.7

local charge = {}

function charge.cast(self: Attachment, power: number)
	dash.cast(self)
	self.state.at, self.state.time = self.pos, world.time
	self:cancel("feel")
	self:every(0, "feel", power)
end

--- The first foe that it has come up to since it was at `from`. If it has gone past that one, it is put back.
local function meet(self: Attachment, from: vector): Entity?
	local owner, to = self.owner, self.pos
	local way, reach = vectors.unit(to - from), owner.radius + self.radius
	for _, foe in world.find({ side = "foes", tag = self.params.only, at = from, to = to, radius = reach }) do
		if foe.damage_taken == 0 then
			continue
		end
		local ahead = vector.dot(foe.pos - from, way)
		if ahead > 0 and ahead < vectors.distance(from, to) then
			owner.pos = from + way * math.max(ahead - owner.radius - foe.radius, 0)
		end
		if ahead > 0 or vectors.distance(to, foe.pos) <= reach + foe.radius then
			return foe
		end
	end
	return nil
end

function charge.feel(self: Attachment, power: number)
	local state, params, owner = self.state, self.params, self.owner
	local from, due = state.at, self.speed * (world.time - state.time)
	state.at, state.time = self.pos, world.time
	local foe = meet(self, from)
	if foe then
		self:cancel("feel")
		owner:dash()
		show(params.effect, { at = owner.pos, to = foe.pos })
		if hits.land(foe, self.damage * power) then
			dash.carry(foe, vectors.unit(foe.pos - owner.pos + owner.facing), self.knockback, self.speed)
			grant(self, foe, params.applies)
		end
	elseif not owner.dashing then
		self:cancel("feel")
		grant(self, owner, params.miss)
	elseif params.crash and vectors.distance(from, self.pos) < due * GLANCING then
		self:cancel("feel")
		owner:dash()
		show(params.effect, { at = owner.pos, to = owner.pos - owner.facing })
		grant(self, owner, params.crash)
	end
end

return charge
