--!strict
-- A blow that deals `damage` to every foe in a sector as long as `range`, and drives them back by `knockback`. The
-- sector is drawn during the windup. It misses one who can take no damage, or for whom a behaviour's
-- `spares(self, entity)` returns true.
--
-- params: `shape`, the id of a Zone with `motion: Follow`, whose look's `arc` is also the blow's; `side`, if not
-- "foes"; `only`, a tag that they must have; `through`, true to pass through walls; `applies` to each and `miss` to the
-- carrier, grants as in @scripts/grants; `effect`, the id of an Effect that is shown along the blow.

local grant = require("../grants")
local hits = require("../hits")
local made = require("../made")
local sectors = require("../sectors")
local show = require("../show")
local vectors = require("../vectors")

local strike = {}

function strike.before_cast(self: Attachment)
	made.remove(self, self.params.shape)
	self:spawn(self.params.shape, { stats = { radius = self.range } })
	self:cancel("fade")
	self:every(0, "fade")
end

-- A windup can be cancelled, so the shape can't just be given a `duration`.
function strike.fade(self: Attachment)
	if not self.winding then
		self:cancel("fade")
		made.remove(self, self.params.shape)
	end
end

local function follow_through(self: Attachment, other: Entity, from: vector)
	if self.knockback ~= 0 then
		-- A pull stops at the carrier.
		local distance = math.max(self.knockback, -vectors.distance(from, other.pos))
		other:shove(vectors.unit(other.pos - from) * distance)
	end
	grant(self, other, self.params.applies)
end

function strike.cast(self: Attachment, power: number)
	local params, at, range, landed = self.params, self.pos, self.range, false
	local arc = sectors.arc(params.shape)
	show(params.effect, { at = at, to = at + self.facing * range, radius = range })
	for _, other in world.find({ side = params.side or "foes", tag = params.only, radius = range, arc = arc }) do
		if
			other.damage_taken > 0
			and (params.through or world.sees(at, other.pos))
			and not self:send("spares", other)
		then
			landed = true
			if hits.land(other, self.damage * power) then
				follow_through(self, other, at)
			end
		end
	end
	if not landed then
		grant(self, self.owner, params.miss)
	end
end

return strike
