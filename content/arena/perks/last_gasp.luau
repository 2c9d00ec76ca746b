--!strict

local grant = require("@scripts/grants")

local last_gasp = {}

function last_gasp.died(self: Attachment)
	local params, owner = self.params, self.owner
	owner.hp = params.health
	grant(self, owner, params.applies)
	world.show(params.effect, { at = self.pos })
	self:remove()
end

return last_gasp
