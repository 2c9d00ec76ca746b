--!strict
-- A dash of `range` at `speed`, along a line that is fixed and shown as the windup begins, so that it can be dodged.
--
-- params: `effect`, the id of an Effect that is shown along the line; `applies` to the carrier meanwhile, grants as in
-- @scripts/grants.

local grant = require("../grants")

local lunge = {}

function lunge.before_cast(self: Attachment)
	self.state.offset = self.facing * self.range
	world.show(self.params.effect, { at = self.pos, to = self.pos + self.state.offset })
	grant(self, self.owner, self.params.applies)
end

function lunge.cast(self: Attachment)
	self.owner:dash(self.state.offset, self.range / self.speed)
end

return lunge
