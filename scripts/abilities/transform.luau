--!strict
-- Gives its carrier a status, and for as long as that lasts a zone that takes the ability's `damage`, `radius` and
-- `rehit`.
--
-- params: `form`, the id of a Status; `zone`, the id of a Zone with `motion: Follow`.

local transform = {}

function transform.cast(self: Attachment, power: number): boolean
	local form = self.owner:attach(self.params.form)
	if form then
		form:spawn(
			self.params.zone,
			{ stats = { damage = self.damage * power, radius = self.radius, rehit = self.rehit } }
		)
	end
	return form ~= nil
end

return transform
