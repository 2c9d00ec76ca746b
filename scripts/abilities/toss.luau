--!strict
-- Throws `count` shots towards the nearest foe. They fly `range`, and then back to their thrower.
-- Each takes the weapon's `damage`, `speed` and `radius`.
--
-- params: `shot`, the id of a Shot; `spread`, degrees between one and the next, or without it, evenly all round.

local foes = require("../foes")
local vectors = require("../vectors")

local toss = {}

function toss.cast(self: Attachment, power: number)
	local params, count, seconds = self.params, math.floor(self.count), self.range / self.speed
	local way, spread = foes.way(self, self.range), math.rad(params.spread or 360 / count)
	local stats = { damage = self.damage * power, speed = self.speed, radius = self.radius, duration = 2 * seconds }
	local shots = {}
	for index = 1, count do
		local facing = vectors.turn(way, spread * (index - (count + 1) / 2))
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
