--!strict
-- Gives away where its carrier is, by setting "at" on itself now and then.
--
-- params: `every`, seconds.

local beacon = {}

function beacon.ping(self: Attachment)
	self:set("at", self.pos)
end

function beacon.start(self: Attachment)
	beacon.ping(self)
	self:every(self.params.every, "ping")
end

return beacon
