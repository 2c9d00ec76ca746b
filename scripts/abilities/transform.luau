--!strict
-- Gives its carrier a status, and for as long as that lasts a zone that takes the ability's `damage`, `radius` and
-- `rehit`.
--
-- params: `form`, the id of a Status; `zone`, the id of a Zone with `motion: Follow`.

local made = require("../made")

local transform = {}

function transform.cast(self: Attachment, power: number): boolean
	local form = self.owner:attach(self.params.form)
	if not form then
		return false
	end
	local id, stats = self.params.zone, { damage = self.damage * power, radius = self.radius, rehit = self.rehit }
	-- A form that is given again has its zone already.
	local zone = made.list(form, id)[1]
	if zone then
		zone.damage, zone.radius, zone.rehit = stats.damage, stats.radius, stats.rehit
	else
		form:spawn(id, { stats = stats })
	end
	return true
end

return transform
