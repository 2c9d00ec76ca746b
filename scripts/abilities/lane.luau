--!strict
-- As a behaviour of a dash: while it winds up, marks its `range` ahead of its carrier, as far as a wall.
--
-- params: `mark`, the id of a Zone with `motion: Follow`; `spacing`, from one mark to the next.

local vectors = require("../vectors")

local lane = {}

function lane.before_cast(self: Attachment)
	local params = self.params
	for range = params.spacing, self.range, params.spacing do
		self:spawn(params.mark, { stats = { range = range } }).visibility = "nobody"
	end
	self:every(0, "trim")
end

function lane.trim(self: Attachment)
	local from = self.pos
	local wall = world.ray(from, from + self.facing * self.range)
	local clear = if wall then vectors.distance(from, wall.at) else self.range
	for _, mark in self:made() do
		if not self.winding then
			self:cancel("trim")
			mark:remove()
		end
		mark.visibility = if mark.range <= clear then "anyone" else "nobody"
	end
end

return lane
