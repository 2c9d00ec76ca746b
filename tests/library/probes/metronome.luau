--!strict
-- Sends a signal at the interval that is set on it as "every", which stands for a parameter that is edited.

local timers = require("@scripts/timers")

local metronome = {}

function metronome.start(self: Entity)
	timers.keep(self, self:get("every"), "beat")
end

function metronome.beat(self: Entity)
	world.signal("beat")
	timers.keep(self, self:get("every"), "beat")
end

return metronome
