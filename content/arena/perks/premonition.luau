--!strict

local grant = require("@scripts/grants")

local premonition = {}

function premonition.cast(self: Attachment): boolean
	local foe = world.nearest({ side = "foes", tag = "fighter", radius = self.range })
	if not foe or self.owner:sees(foe) and not foe:is("disguised") then
		return false
	end
	grant(self, foe, self.params.applies)
	world.show(self.params.effect, { at = self.pos, team = self.team })
	return true
end

return premonition
