--!strict
-- Looks for foes within `range`. Walls and disguises hide no one from it, unless it has only `eyes`.

local grant = require("@scripts/grants")

local sensor = {}

function sensor.start(self: Entity)
	self:every(self.params.every, "scan")
end

function sensor.scan(self: Entity)
	local params = self.params
	local foes = world.find({ side = "foes", tag = "fighter", radius = self.range, seen = params.eyes })
	for _, foe in foes do
		grant(self, foe, params.applies)
		if params.stare then
			world.show(params.stare, { at = self.pos, to = foe.pos })
		end
	end
	world.show(
		if #foes > 0 then params.alarm else params.scan,
		{ at = self.pos, radius = self.range, team = self.team }
	)
end

return sensor
