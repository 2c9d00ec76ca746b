--!strict
-- For a body with no seat: goes after the nearest foe, by a route of its own. A few of these cost less than `chase`,
-- whose flow field is for crowds.
--
-- params: `tag`, which the foe must have; `every`, the seconds between choices.

local timers = require("../timers")

local minion = {}

function minion.choose(self: Entity)
	self.target = world.nearest({ side = "foes", tag = self.params.tag })
	timers.keep(self, self.params.every, "choose")
end

minion.start = minion.choose

return minion
