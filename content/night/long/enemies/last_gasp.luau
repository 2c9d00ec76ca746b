--!strict
-- Casts the attachment that runs this as its carrier dies.

local last_gasp = {}

function last_gasp.died(self: Attachment)
	self:cast()
end

return last_gasp
