--!strict
-- A dash that ends at the first foe within `radius` of its carrier's edge, who takes `damage` and is driven back by
-- `knockback`. It passes one who can take no damage.
--
-- params: `only`, a tag that the foe must have; `applies` to the foe and `miss` to the carrier, grants as in
-- @scripts/grants; `effect`, the id of an Effect that is shown at a hit; `crash`, grants to the carrier with which a
-- wall ends it too.

local dash = require("./dash")
local grant = require("../grants")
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

local function has_crashed(self: Attachment): boolean
	local state = self.state
	local gone, due = vectors.distance(state.at, self.pos), self.speed * (world.time - state.time)
	state.at, state.time = self.pos, world.time
	return gone < due * GLANCING
end

function charge.feel(self: Attachment, power: number)
	local params, owner = self.params, self.owner
	local foe = world.nearest({ side = "foes", tag = params.only, radius = owner.radius + self.radius })
	if foe and foe.damage_taken > 0 then
		self:cancel("feel")
		owner:dash()
		foe:dash(vectors.unit(foe.pos - owner.pos + owner.facing) * self.knockback, self.knockback / self.speed)
		world.show(params.effect, { at = owner.pos, to = foe.pos })
		foe:hurt(self.damage * power)
		grant(self, foe, params.applies)
	elseif not owner.dashing then
		self:cancel("feel")
		grant(self, owner, params.miss)
	elseif params.crash and has_crashed(self) then
		self:cancel("feel")
		owner:dash()
		world.show(params.effect, { at = owner.pos, to = owner.pos - owner.facing })
		grant(self, owner, params.crash)
	end
end

return charge
