--!strict

local snare = {}

function snare.start(self: Entity)
	self.visibility = "team"
end

return snare
