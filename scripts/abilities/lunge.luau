--!strict
-- A dash of `range` at `speed`, along a line that is fixed and shown as the windup begins, so that it can be dodged.
--
-- params: `effect`, the id of an Effect that is shown along the line; `applies` to the carrier meanwhile, grants as in
-- @scripts/grants.

local dash = require("./dash")
local grant = require("../grants")
local show = require("../show")
local vectors = require("../vectors")

local lunge = {}

function lunge.before_cast(self: Attachment)
	self.state.offset = self.facing * self.range
	show(self.params.effect, { at = self.pos, to = self.pos + self.state.offset })
	grant(self, self.owner, self.params.applies)
end

function lunge.cast(self: Attachment)
	-- One that a script casts has had no windup.
	local offset = self.state.offset or self.facing * self.range
	self.state.offset = nil
	dash.carry(self.owner, vectors.unit(offset), vector.magnitude(offset), self.speed)
end

return lunge
