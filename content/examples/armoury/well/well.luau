--!strict

local TICK = 1 / 60

local well = {}

function well.start(self: Entity)
	self:after(self.params.seconds, "burst")
end

function well.think(self: Entity)
	local inward = -self.params.pull * TICK
	world.repel({ side = "foes", radius = self.range }, inward)
	world.repel({ layer = "pickup", radius = self.range }, inward)
end

function well.burst(self: Entity)
	local caught = world.find({ side = "foes", radius = self.radius })
	for _, foe in caught do
		foe:hurt(self.damage * #caught)
	end
	world.show("collapse", { at = self.pos, text = #caught })
	self:remove()
end

return well
