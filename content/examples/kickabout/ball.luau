--!strict

local ball = {}

function ball.touch(self: Entity, player: Entity)
	self.facing, self.speed = self.pos - player.pos, self.params.kick
	world.show("kick", { at = self.pos })
end

function ball.think(self: Entity)
	self.speed *= self.params.roll
end

return ball
