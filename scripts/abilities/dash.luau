--!strict
-- Carries its carrier `range` the way it faces, at `speed`.

local dash = {}

function dash.cast(self: Attachment)
	self.owner:dash(self.facing * self.range, self.range / self.speed)
end

return dash
