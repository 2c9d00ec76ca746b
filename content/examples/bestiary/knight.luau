--!strict

local vectors = require("@scripts/vectors")

local knight = {}

function knight.start(self: Entity)
	self:every(self.params.every, "steer")
end

function knight.steer(self: Entity)
	local player, params = world.nearest({ tag = "player" }), self.params
	if player then
		local off = vectors.angle(vectors.turn(player.pos - self.pos, -vectors.angle(self.facing)))
		local most = math.rad(params.turn) * params.every
		self.heading = vectors.turn(self.facing, math.clamp(off, -most, most))
	end
end

function knight.before_damage(self: Entity, hit: Hit): boolean
	if vector.dot(-hit.direction, self.facing) < math.cos(math.rad(self.params.arc / 2)) then
		return true
	end
	world.show("clang", { at = self.pos + self.facing * self.radius, to = self.pos + self.facing * 100 })
	local shot = hit.source :: Entity
	if shot and shot.def.kind == "Shot" and not shot.def.motion then
		shot.owner, shot.team, shot.facing = self, self.team, -shot.facing
		-- The shield is not one of the things that it pierces.
		shot.pierce += math.sign(shot.pierce)
	end
	return false
end

return knight
