--!strict
-- Every weapon is cast a second time, `delay` seconds after the first, at `power`.

local echo = {}

function echo.after_cast(self: Attachment, weapon: Attachment)
	self:after(self.params.delay, "repeat_cast", weapon)
end

function echo.repeat_cast(self: Attachment, weapon: Attachment)
	weapon:cast(self.params.power)
end

return echo
