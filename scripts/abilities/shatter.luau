--!strict
-- Foes that this weapon kills burst into shards, which do not set off more.
--
-- params: `shot`, the id of a Shot; `count`, how many; `share`, their part of the weapon's `damage`.

local numbers = require("../numbers")

local shatter = {}

-- What dealt the blow is noted now, since a shot that the blow spends has gone by the time its victim dies.
function shatter.dealt(self: Attachment, hit: Hit)
	if hit.weapon == self and not hit.victim.alive then
		local is_shard = hit.source and hit.source:is(self.params.shot)
		self.state[hit.victim] = if is_shard then nil else true
	end
end

function shatter.killed(self: Attachment, hit: Hit)
	local state, params = self.state, self.params
	local bursts = state[hit.victim] and hit.weapon == self
	state[hit.victim] = nil
	if bursts then
		local stats = { damage = self.damage * params.share }
		for _ = 1, numbers.whole(params.count) do
			self:spawn(params.shot, { at = hit.victim.pos, facing = random.direction(), stats = stats })
		end
	end
end

return shatter
