--!strict

local vectors = require("@scripts/vectors")

local beam = {}

function beam.start(self: Attachment)
	self.state.angle, self.state.heat = 0, {}
end

function beam.cast(self: Attachment, power: number)
	local params, state, from = self.params, self.state, self.pos
	local to = from + vectors.heading(state.angle) * self.range
	local wall = world.ray(from, to)
	to = if wall then wall.at else to
	world.show("ray", { at = from, to = to })

	-- Whoever has left the beam is forgotten, and so cools at once.
	local heat: { [Entity]: number } = {}
	for _, foe in world.find({ side = "foes", to = to, radius = self.radius }) do
		heat[foe] = math.min((state.heat[foe] or 1 - params.ramp) + params.ramp, params.most)
		foe:hurt(self.damage * power * heat[foe])
	end
	state.heat = heat
	state.angle += math.rad(if next(heat) then params.linger else params.turn)
end

return beam
