--!strict
-- Shows an `effect` as a windup begins.

local warning = {}

function warning.before_cast(self: Attachment)
	world.show(self.params.effect, { at = self.pos })
end

return warning
