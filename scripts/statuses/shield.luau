--!strict
-- Takes damage in its carrier's place, and goes when it is spent.
--
-- params: `absorbs`, how much; `effect`, the id of an Effect that is shown at each hit.

local shield = {}

function shield.before_damage(self: Attachment, hit: Hit): boolean
	local left = self.state.left or self.params.absorbs
	local taken = math.min(left, hit.amount)
	self.state.left, hit.amount = left - taken, hit.amount - taken
	world.show(self.params.effect, { at = self.pos })
	if taken == left then
		self:remove()
	end
	return hit.amount > 0
end

return shield
