--!strict
-- Takes damage in its carrier's place, and goes when it is spent. Given again, it is whole again.
-- It meets a hit before the carrier's `damage_taken` does, and refuses one that it takes all of.
-- It is not worn while that is 0.
--
-- params: `absorbs`, how much; `more`, how much more for each level after the first; `effect`, the id of an Effect
-- that is shown at each hit.

local numbers = require("../numbers")
local show = require("../show")

local shield = {}

function shield.refreshed(self: Attachment)
	self.state.spent = 0
end

function shield.before_damage(self: Attachment, hit: Hit): boolean
	-- What could do no harm does not wear it.
	if hit.amount <= 0 or hit.victim.damage_taken == 0 then
		return true
	end
	local state, params = self.state, self.params
	local full = params.absorbs + (params.more or 0) * (self.level - 1)
	-- A match that an older release suspended has kept what is left.
	local before = state.spent or params.absorbs - (state.left or params.absorbs)
	local spent = before + hit.amount
	state.spent = spent
	hit.amount = if numbers.reaches(full, spent) then 0 else math.min(numbers.minus(spent, full), hit.amount)
	show(params.effect, { at = self.pos })
	if numbers.reaches(spent, full) then
		self:remove()
	end
	return hit.amount > 0
end

return shield
