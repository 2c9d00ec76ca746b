--!strict
-- Throws `count` shots towards the nearest foe. They fly `range`, and then back to their thrower.
-- Each takes the weapon's `damage`, `speed` and `radius`.
--
-- params: `shot`, the id of a Shot; `spread`, degrees between one and the next, or without it, evenly all round.

local foes = require("../foes")
local numbers = require("../numbers")
local vectors = require("../vectors")

local toss = {}

function toss.cast(self: Attachment, power: number)
	if self.range == 0 or self.speed == 0 then
		return
	end
	local params, count, seconds = self.params, numbers.whole(self.count), self.range / self.speed
	local way, spread = foes.way(self, self.range), math.rad(params.spread or 360 / count)
	local stats = { damage = self.damage * power, speed = self.speed, radius = self.radius, duration = 2 * seconds }
	-- A fan is centred on the foe, and a ring begins there.
	local middle = if params.spread then (count + 1) / 2 else 1
	local shots = {}
	for index = 1, count do
		local facing = vectors.turn(way, spread * (index - middle))
		shots[index] = self:spawn(params.shot, { facing = facing, stats = stats })
	end
	self:after(seconds, "recall", shots)
end

function toss.recall(self: Attachment, shots: { Entity })
	for _, shot in shots do
		shot.target = self.owner
	end
end

return toss
