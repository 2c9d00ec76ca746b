--!strict
-- A blow that deals `damage` to every foe in a sector as long as `range`, and drives them back by `knockback`. The
-- sector is drawn during the windup. It misses one who can take no damage, or for whom a behaviour's
-- `spares(self, entity)` returns true.
--
-- params: `shape`, the id of a Zone with `motion: Follow`, whose look's `arc` is also the blow's; `side`, if not
-- "foes"; `only`, a tag that they must have; `through`, true to pass through walls; `applies` to each and `miss` to the
-- carrier, grants as in @scripts/grants; `effect`, the id of an Effect that is shown along the blow.

local grant = require("../grants")
local vectors = require("../vectors")

local strike = {}

function strike.before_cast(self: Attachment)
	self:spawn(self.params.shape, { stats = { radius = self.range } })
	self:every(0, "fade")
end

-- A windup can be cancelled, so the shape can't just be given a `duration`.
function strike.fade(self: Attachment)
	if not self.winding then
		self:cancel("fade")
		for _, shape in self:made() do
			shape:remove()
		end
	end
end

function strike.cast(self: Attachment, power: number)
	local params, at, range, landed = self.params, self.pos, self.range, false
	local arc = math.rad(content.get(params.shape).look.arc)
	world.show(params.effect, { at = at, to = at + self.facing * range, radius = range })
	for _, other in world.find({ side = params.side or "foes", tag = params.only, radius = range, arc = arc }) do
		if
			other.damage_taken > 0
			and (params.through or world.sees(at, other.pos))
			and not self:send("spares", other)
		then
			landed = true
			if self.damage > 0 then
				other:hurt(self.damage * power)
			end
			if self.knockback > 0 then
				other:shove(vectors.unit(other.pos - at) * self.knockback)
			end
			grant(self, other, params.applies)
		end
	end
	if not landed then
		grant(self, self.owner, params.miss)
	end
end

return strike
