--!strict
-- Lets loose `count` shots that each hunt a foe within `range`, and turn to another when theirs falls.
-- Each takes the weapon's `damage`, `speed`, `radius`, `pierce` and `duration`.
--
-- params: `shot`, the id of a Shot; `every`, the seconds between looks for a new foe.

local foes = require("../foes")

local seek = {}

function seek.start(self: Attachment)
	-- Its `duration` is for what it makes, and not for itself.
	self.remaining = nil
	self:every(self.params.every, "steer")
end

function seek.cast(self: Attachment, power: number)
	local stats = {
		damage = self.damage * power,
		speed = self.speed,
		radius = self.radius,
		pierce = self.pierce,
		duration = self.duration,
	}
	for _ = 1, self.count do
		self:spawn(self.params.shot, { facing = random.direction(), stats = stats })
	end
end

function seek.steer(self: Attachment)
	for _, shot in self:made() do
		local target = shot.target
		if not (target and target.alive) then
			shot.target = foes.any(self, self.range)
		end
	end
end

return seek
