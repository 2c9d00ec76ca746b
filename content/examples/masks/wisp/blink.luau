--!strict

local vectors = require("@scripts/vectors")

local blink = {}

function blink.before_cast(self: Attachment)
	self.state.charge = 1
	world.show("gathering", { at = self.pos })
end

-- A bot only taps, and means a full charge by it.
function blink.release(self: Attachment)
	local left = self.winding
	if left and not (self.seat :: Seat).bot then
		self.state.charge, self.winding = 1 - left / self.windup, 0
	end
end

function blink.cast(self: Attachment)
	local from, reach = self.pos, self.range * math.lerp(self.params.least, 1, self.state.charge or 1)
	-- Setting a place that is in a wall gives the nearest free one.
	self.owner.pos = vectors.inside(from + self.facing * reach, self.owner.radius)
	world.show("blinked", { at = self.pos, to = from })
end

return blink
