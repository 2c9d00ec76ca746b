--!strict

local grant = require("@scripts/grants")

local supplies = {}

function supplies.touch(self: Entity, fighter: Entity)
	grant(self, fighter, if fighter.team == self.team then self.params.allies else self.params.foes)
end

return supplies
