--!strict
-- Of each side, the one nearest the ball goes for it, and the other falls back.

local vectors = require("@scripts/vectors")

local bot = {}

function bot.think(self: Seat)
	local body, ball, params = self.entity, world.nearest({ layer = "shot", id = "ball" }), self.params
	if not (body and ball) then
		self.destination = nil
		return
	end
	local at, half = ball.pos, vec(world.size.x / 2 * body:get("way"), 0)
	if world.nearest({ at = at, side = "allies" }) ~= body then
		self.destination = vector.lerp(world.size / 2 - half, at, params.cover)
		return
	end
	local shot = vectors.unit(world.size / 2 + half - at)
	local behind = at - shot * params.behind
	local lined_up = vector.dot(vectors.unit(at - body.pos), shot) > math.cos(math.rad(params.cone))
	local ready = lined_up or world.free_spot(behind, body.radius) ~= behind
	self.destination = (if ready then at else behind) + random.direction() * params.sloppiness
end

return bot
