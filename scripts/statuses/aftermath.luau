--!strict
-- Leaves other statuses behind when it goes.
--
-- params: `leaves`, grants as in @scripts/grants.

local grant = require("../grants")

local aftermath = {}

function aftermath.stop(self: Attachment)
	grant(self, self.owner, self.params.leaves)
end

return aftermath
