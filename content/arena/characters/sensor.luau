--!strict
-- Walls and disguises hide no one from it.

local grant = require("@scripts/grants")

local sensor = {}

function sensor.start(self: Entity)
	self:every(self.params.every, "scan")
end

function sensor.scan(self: Entity)
	local foes = world.find({ side = "foes", tag = "fighter", radius = self.range })
	for _, foe in foes do
		grant(self, foe, self.params.applies)
	end
	world.show(
		if #foes > 0 then "sensor_alarm" else "sensor_scan",
		{ at = self.pos, radius = self.range, team = self.team }
	)
end

return sensor
