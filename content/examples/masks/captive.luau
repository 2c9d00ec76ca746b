--!strict
-- The lock is this status's own, so it goes when the status does.

local captive = {}

function captive.start(self: Attachment)
	self.owner:dash()
	self:spawn(self.params.lock)
end

return captive
