--!strict
-- Gives away where its carrier is, by setting "at" on itself whenever it is given, and now and then.
--
-- params: `every`, seconds.

local timers = require("../timers")

local beacon = {}

function beacon.ping(self: Attachment)
	self:set("at", self.pos)
	timers.keep(self, self.params.every, "ping")
end

beacon.start = beacon.ping
beacon.refreshed = beacon.ping

return beacon
