--!strict
-- Foes that this weapon kills burst into shards, which do not set off more.
--
-- params: `shot`, the id of a Shot; `count`, how many; `share`, their part of the weapon's `damage`.

local shatter = {}

function shatter.killed(self: Attachment, hit: Hit)
	local params, source = self.params, hit.source
	if hit.weapon == self and source and source.alive and source.id ~= params.shot then
		local stats = { damage = self.damage * params.share }
		for _ = 1, params.count do
			self:spawn(params.shot, { at = hit.victim.pos, facing = random.direction(), stats = stats })
		end
	end
end

return shatter
