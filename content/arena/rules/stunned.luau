--!strict
-- Its `blocks` stop all but a dash. The signal "stunned" has `by` and `to`.

local stunned = {}

function stunned.start(self: Attachment)
	self.owner:dash()
	world.signal("stunned", { by = self.giver, to = self.owner })
end

return stunned
