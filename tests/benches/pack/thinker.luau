--!strict
-- Reads two properties and writes one, on every tick.

local thinker = {}

function thinker.think(self: Entity)
	self.hp = if self.hp > 1 then self.hp - 1 else self.max_hp
end

return thinker
