--!strict
-- `weapon:cast` sets off no `after_cast`, so an echo has no echo.

local echo = {}

function echo.after_cast(self: Attachment, weapon: Attachment)
	if weapon:is("weapon") then
		local uses = self.state
		uses[weapon] = (uses[weapon] or 0) % self.params.every + 1
		if uses[weapon] == self.params.every then
			self:after(self.params.delay, "again", weapon)
		end
	end
end

function echo.again(self: Attachment, weapon: Attachment)
	weapon:cast(self.params.power)
	world.show("echoed", { at = self.pos })
end

return echo
