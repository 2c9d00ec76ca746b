--!strict

local snare = {}

function snare.start(self: Entity)
	self.visibility = "allies"
end

return snare
