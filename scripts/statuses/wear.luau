--!strict
-- Its carrier looks like something else for as long as it lasts.
--
-- params: `looks`, the ids of entities, of which one is drawn.

local wear = {}

function wear.start(self: Attachment)
	self.state.look = random.pick(self.params.looks)
	self.owner.look = self.state.look
end

function wear.stop(self: Attachment)
	-- Another may have dressed it since.
	if self.owner.look == self.state.look then
		self.owner.look = nil
	end
end

return wear
