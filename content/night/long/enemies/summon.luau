--!strict
-- Raises `count` of an `enemy` in a ring, `range` from its carrier.

local vectors = require("@scripts/vectors")

local summon = {}

function summon.cast(self: Attachment)
	for index = 1, self.count do
		local at = self.pos + vectors.heading(2 * math.pi * index / self.count) * self.range
		world.match:send("raise", { id = self.params.enemy, at = at })
		world.show(self.params.effect, { at = at })
	end
end

return summon
