--!strict
-- Carries its carrier `range` at `speed`, the way that it is walking, or else the way it faces.
--
-- params: `applies` to the carrier, grants as in @scripts/grants.

local dash = require("./dash")
local grant = require("../grants")
local vectors = require("../vectors")

local roll = {}

function roll.cast(self: Attachment)
	local owner = self.owner
	local way = if owner.heading == vector.zero then self.facing else vectors.unit(owner.heading)
	dash.carry(owner, way, self.range, self.speed)
	grant(self, owner, self.params.applies)
end

return roll
