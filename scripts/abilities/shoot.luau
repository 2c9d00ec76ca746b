--!strict
-- Fires `count` shots at the nearest foe within `range`, or with none there, the way its carrier faces.
-- Each takes the weapon's `damage`, `speed`, `radius` and `pierce`.
--
-- params: `shot`, the id of a Shot; `spread`, degrees between one shot and the next; `aimed`, true to ignore foes.

local vectors = require("../vectors")

local shoot = {}

function shoot.cast(self: Attachment, power: number)
	local params = self.params
	local target = if params.aimed then nil else world.nearest({ side = "foes", radius = self.range })
	local facing = if target then target.pos - self.pos else self.facing
	local stats = { damage = self.damage * power, speed = self.speed, radius = self.radius, pierce = self.pierce }
	local count = math.floor(self.count)
	for index = 1, count do
		local angle = math.rad(params.spread or 0) * (index - (count + 1) / 2)
		self:spawn(params.shot, { facing = vectors.turn(facing, angle), stats = stats })
	end
end

return shoot
