--!strict
-- `count` beams, evenly spaced round its carrier. Each deals `damage` along `range`, as thick as `radius`.
--
-- params: `effect`, the id of an Effect that is shown along each; `turns`, how often a second they wheel round.
-- Without that, the first points at the nearest foe.

local foes = require("../foes")
local numbers = require("../numbers")
local show = require("../show")
local vectors = require("../vectors")

local beam = {}

function beam.cast(self: Attachment, power: number)
	local params, from, count, damage = self.params, self.pos, numbers.whole(self.count), self.damage * power
	local way = if params.turns
		then vectors.heading(self.age * params.turns * 2 * math.pi)
		else foes.way(self, self.range)
	for index = 1, count do
		local along = vectors.turn(way, 2 * math.pi * (index - 1) / count)
		local to = from + along * self.range
		-- Shown from clear of its carrier, so as not to hide it.
		show(params.effect, { at = from + along * self.owner.radius * 3, to = to })
		for _, foe in world.find({ side = "foes", to = to, radius = self.radius }) do
			foe:hurt(damage)
		end
	end
end

return beam
