--!strict

local grant = require("@scripts/grants")

local safeguard = {}

function safeguard.cast(self: Attachment)
	local params, owner = self.params, self.owner
	local ward = world.nearest({
		side = "allies",
		tag = "fighter",
		radius = self.range,
		arc = math.rad(params.arc),
		except = { owner },
		seen = true,
	}) or owner
	grant(self, ward, params.applies)
	world.show(params.effect, { at = ward.pos, to = owner.pos })
end

return safeguard
