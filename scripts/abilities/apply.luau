--!strict
-- Gives statuses to its carrier.
--
-- params: `applies`, grants as in @scripts/grants.

local grant = require("../grants")

local apply = {}

function apply.cast(self: Attachment)
	grant(self, self.owner, self.params.applies)
end

return apply
