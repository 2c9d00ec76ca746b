--!strict
-- Keeps `count` shots evenly spaced round its carrier, at `range`. Each takes the weapon's `damage`, `speed` and
-- `radius`, and spares a foe that it has hit for the weapon's `cooldown`.
--
-- params: `shot`, the id of a Shot with `motion: Orbit`.

local made = require("../made")
local numbers = require("../numbers")
local timers = require("../timers")
local vectors = require("../vectors")

local orbit = {}

-- Casting only brings the shots up to date, so that they follow modifiers and edits.
function orbit.cast(self: Attachment)
	local state, id, count = self.state, self.params.shot, numbers.whole(self.count)
	if state.shot and state.shot ~= id then
		made.remove(self, state.shot)
	end
	state.shot = id
	local shots = made.list(self, id)
	if #shots ~= count then
		local first = if shots[1] then shots[1].facing else vec(1, 0)
		made.remove(self, id)
		for index = 1, count do
			local facing = vectors.turn(first, 2 * math.pi * (index - 1) / count)
			shots[index] = self:spawn(id, { at = self.pos + facing * self.range, facing = facing })
		end
	end
	-- A shot touches at most once a tick, so a shorter cooldown makes each touch count for more.
	local damage = self.damage * math.max(1 / (self.cooldown * timers.TICKS_A_SECOND), 1)
	for index = 1, count do
		local shot = shots[index]
		shot.damage, shot.speed, shot.radius = damage, self.speed, self.radius
		shot.range, shot.rehit = self.range, self.cooldown
	end
end

orbit.start = orbit.cast
orbit.changed = orbit.cast

return orbit
