--!strict
-- A dash that ends at the first foe within `radius` of its carrier's edge, who takes `damage` and is driven back by
-- `knockback`.
--
-- params: `only`, a tag that the foe must have; `applies` to the foe and `miss` to the carrier, grants as in
-- @scripts/grants; `effect`, the id of an Effect that is shown at a hit.

local dash = require("./dash")
local grant = require("../grants")
local vectors = require("../vectors")

local charge = {}

function charge.cast(self: Attachment, power: number)
	dash.cast(self)
	self:cancel("feel")
	self:every(0, "feel", power)
end

function charge.feel(self: Attachment, power: number)
	local params, owner = self.params, self.owner
	local foe = world.nearest({ side = "foes", tag = params.only, radius = owner.radius + self.radius, seen = true })
	if foe then
		self:cancel("feel")
		owner:dash()
		foe:dash(vectors.unit(foe.pos - owner.pos + owner.facing) * self.knockback, self.knockback / self.speed)
		world.show(params.effect, { at = owner.pos, to = foe.pos })
		foe:hurt(self.damage * power)
		grant(self, foe, params.applies)
	elseif not owner.dashing then
		self:cancel("feel")
		grant(self, owner, params.miss)
	end
end

return charge
