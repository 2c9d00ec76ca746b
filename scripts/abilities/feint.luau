--!strict
-- Calls off whatever its carrier is winding up, which then waits this ability's `cooldown` in place of its own.
--
-- params: `effect`, the id of an Effect that is shown; `metric`, the name under which feints are counted.

local show = require("../show")

local feint = {}

-- No ability can be cast during another's windup, so the press does the work.
function feint.press(self: Attachment)
	for _, ability in self.owner:attachments() do
		if ability.winding then
			ability.winding, ability.cooling = nil, self.cooldown
			show(self.params.effect, { at = self.pos })
			if self.params.metric then
				world.add_metric(self.params.metric, 1)
			end
		end
	end
end

function feint.before_cast(): boolean
	return false
end

return feint
