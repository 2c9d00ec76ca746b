--!strict
-- Its hits are credited to whoever first threw it.

local plague = {}

function plague.start(self: Attachment)
	self:every(1, "fester")
end

function plague.fester(self: Attachment)
	self.owner:hurt(self.damage * self.level)
end

function plague.died(self: Attachment)
	local host = world.nearest({ side = "allies", radius = self.params.reach })
	if host then
		host:attach("plague", { level = self.level })
		world.show("contagion", { at = self.pos, to = host.pos })
	end
end

function plague.damaged(self: Attachment, hit: Hit)
	if hit.weapon and hit.weapon:is("fire") then
		for _, victim in world.find({ side = "allies", radius = self.params.reach }) do
			victim:hurt(self.params.blast * self.level)
		end
		world.show("blast", { at = self.pos })
		self:remove()
	end
end

return plague
