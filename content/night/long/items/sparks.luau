--!strict
-- Everything that the weapon has made throws a `shot` outwards, with `share` of its damage.

local sparks = {}

function sparks.cast(self: Attachment, power: number)
	local stats = { damage = self.damage * self.params.share * power }
	for _, made in self:made() do
		made:spawn(self.params.shot, { facing = made.facing, stats = stats })
	end
end

return sparks
