--!strict

local thread = {}

function thread.start(self: Entity)
	self:after(self.params.halt, "dart")
end

function thread.dart(self: Entity)
	local player = world.nearest({ side = "foes" })
	if player then
		self.facing = player.pos - self.pos
	end
	self.acceleration = self.params.dart
end

return thread
