--!strict
-- The double is this status's own, so it goes when the status does.

local vanished = {}

function vanished.start(self: Attachment)
	local owner = self.owner
	local double = self:spawn("double")
	double.look = owner.look or owner.id
	local refuge = world.flee(owner, world.find({ side = "foes", tag = "fighter" }) :: { any })
	double:go_to(refuge or owner.pos + owner.facing * double.speed * self.duration)
	owner.visibility = "allies"
end

function vanished.stop(self: Attachment)
	self.owner.visibility = "anyone"
end

return vanished
