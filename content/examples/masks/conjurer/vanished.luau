--!strict
-- The double is this status's own, so it goes when the status does.

local overrides = require("@scripts/overrides")

local vanished = {}

function vanished.start(self: Attachment)
	local owner = self.owner
	local double = self:spawn("double")
	double.look = owner.look or owner.id
	local refuge = world.flee(owner, world.find({ side = "foes", tag = "fighter" }) :: { any })
	double:go_to(refuge or owner.pos + owner.facing * double.speed * self.duration)
	overrides.begin(self, "visibility", "allies")
end

function vanished.stop(self: Attachment)
	overrides.finish(self, "visibility")
end

return vanished
