--!strict
-- Fires `count` shots at the nearest foe within `range`, or with none there, the way its carrier faces.
-- Each takes the weapon's `damage`, `speed`, `radius` and `pierce`.
--
-- params: `shot`, the id of a Shot; `spread`, degrees between one shot and the next; `aimed`, true to ignore foes.

local foes = require("../foes")
local numbers = require("../numbers")
local vectors = require("../vectors")

local shoot = {}

function shoot.cast(self: Attachment, power: number)
	local params = self.params
	local facing = if params.aimed then self.facing else foes.way(self, self.range)
	local stats = { damage = self.damage * power, speed = self.speed, radius = self.radius, pierce = self.pierce }
	local count = numbers.whole(self.count)
	for index = 1, count do
		local angle = math.rad(params.spread or 0) * (index - (count + 1) / 2)
		self:spawn(params.shot, { facing = vectors.turn(facing, angle), stats = stats })
	end
end

return shoot
