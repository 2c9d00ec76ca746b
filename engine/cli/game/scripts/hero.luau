--!strict
-- Gives the hero a moment's safety after each hit.

local hero = {}

function hero.damaged(self: Entity)
	self:attach("safe")
end

return hero
