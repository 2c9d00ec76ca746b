--!strict
-- Lets loose `count` shots that each hunt a foe within `range`, and turn to another when theirs falls.
-- Each takes the weapon's `damage`, `speed`, `radius` and `pierce`, and its `duration` if it has one.
--
-- params: `shot`, the id of a Shot; `every`, the seconds between looks for a new foe.

local foes = require("../foes")
local made = require("../made")
local numbers = require("../numbers")
local timers = require("../timers")

local seek = {}

function seek.start(self: Attachment)
	made.outlast(self)
	timers.keep(self, self.params.every, "steer")
end

function seek.cast(self: Attachment, power: number)
	local stats: { [string]: any } = {
		damage = self.damage * power,
		speed = self.speed,
		radius = self.radius,
		pierce = self.pierce,
		duration = if self.duration > 0 then self.duration else nil,
	}
	for _ = 1, numbers.whole(self.count) do
		self:spawn(self.params.shot, { facing = random.direction(), stats = stats })
	end
end

function seek.steer(self: Attachment)
	timers.keep(self, self.params.every, "steer")
	for _, shot in made.list(self, self.params.shot) do
		local target = shot.target
		if not (target and target.alive) then
			shot.target = foes.any(self, self.range)
		end
	end
end

return seek
