--!strict
-- Its carrier hunts its old side, and crumbles when this runs out.

local risen = {}

function risen.start(self: Attachment)
	self.owner.chase = nil
	risen.hunt(self)
	self:every(self.params.rethink, "hunt")
end

function risen.hunt(self: Attachment)
	self.owner.target = world.nearest({ side = "foes" })
end

function risen.stop(self: Attachment)
	self.owner:remove()
end

return risen
