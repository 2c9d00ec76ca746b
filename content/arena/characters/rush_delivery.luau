--!strict

local grant = require("@scripts/grants")

local rush_delivery = {}

function rush_delivery.cast(self: Attachment): boolean
	local params, owner = self.params, self.owner
	local chaser = world.nearest({ side = "foes", tag = "fighter", radius = self.range, seen = true })
	if not chaser or chaser:is("disguised") then
		return false
	end
	if not world.nearest({ side = "allies", tag = "fighter", radius = params.company, except = { owner } }) then
		return false
	end
	grant(self, owner, params.applies)
	return true
end

return rush_delivery
