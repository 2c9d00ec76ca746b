--!strict
-- The match carries this while a person plays, so that their records are never behind the run.

local scribe = {}

function scribe.think(self: Attachment)
	self.owner:send("write")
end

return scribe
