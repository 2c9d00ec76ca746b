--!strict

local time_left = require("../rules/time_left")

local worn_out = {}

-- A blow hurts before it stuns, so this is in time.
function worn_out.before_deal(self: Attachment)
	self:modify("stun", if time_left() < self.params.under then self.params.stun else nil)
end

return worn_out
