--!strict
-- Gives statuses to whoever finishes an objective, if that is `by` its carrier ("self") or a "foe".

local grant = require("@scripts/grants")

local on_objective = {}

function on_objective.signal(self: Attachment, name: string, event: { by: Entity })
	if name ~= "objective" then
		return
	end
	local params, by = self.params, event.by
	if if params.by == "self" then by == self.owner else by.team ~= self.team then
		grant(self, by, params.applies)
		world.show(params.effect, { at = by.pos })
	end
end

return on_objective
