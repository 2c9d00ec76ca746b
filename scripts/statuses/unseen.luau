--!strict
-- Only its carrier's own team can see it, until it casts something.
--
-- params: `ends`, the tag of the attachments whose cast gives it away.

local unseen = {}

function unseen.start(self: Attachment)
	self.owner.visibility = "allies"
end

function unseen.after_cast(self: Attachment, cast: Attachment)
	-- Not the cast that gave it.
	if self.age > 0 and cast:is(self.params.ends) then
		self:remove()
	end
end

function unseen.stop(self: Attachment)
	self.owner.visibility = "anyone"
end

return unseen
