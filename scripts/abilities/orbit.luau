--!strict
-- Keeps `count` shots evenly spaced round its carrier, at `range`. Each takes the weapon's `damage`, `speed` and
-- `radius`, and spares a foe that it has hit for the weapon's `cooldown`.
--
-- params: `shot`, the id of a Shot with `motion: Orbit`.

local vectors = require("../vectors")

local orbit = {}

-- Casting only brings the shots up to date, so that they follow modifiers and edits.
function orbit.cast(self: Attachment)
	local shots, count = self:made(), math.floor(self.count)
	if #shots ~= count then
		local first = if shots[1] then shots[1].facing else vec(1, 0)
		for _, shot in shots do
			shot:remove()
		end
		for index = 1, count do
			local facing = vectors.turn(first, 2 * math.pi * (index - 1) / count)
			self:spawn(self.params.shot, { at = self.pos + facing * self.range, facing = facing })
		end
	end
	for _, shot in self:made() do
		shot.damage, shot.speed, shot.radius = self.damage, self.speed, self.radius
		shot.range, shot.rehit = self.range, self.cooldown
	end
end

orbit.start = orbit.cast
orbit.changed = orbit.cast

return orbit
