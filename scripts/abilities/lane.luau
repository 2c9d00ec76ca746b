--!strict
-- As a behaviour of a dash: while it winds up, marks its `range` ahead of its carrier, as far as a wall.
--
-- params: `mark`, the id of a Zone with `motion: Follow`; `spacing`, from one mark to the next.

local made = require("../made")
local numbers = require("../numbers")
local vectors = require("../vectors")

local lane = {}

function lane.before_cast(self: Attachment)
	local params = self.params
	assert(params.spacing > 0, `the spacing of the marks of {self.id} must be more than 0`)
	made.remove(self, params.mark)
	for index = 1, numbers.whole(self.range / params.spacing) do
		self:spawn(params.mark, { stats = { range = index * params.spacing } }).visibility = "nobody"
	end
	self:cancel("trim")
	self:every(0, "trim")
end

function lane.trim(self: Attachment)
	if not self.winding then
		self:cancel("trim")
		made.remove(self, self.params.mark)
		return
	end
	local from = self.pos
	local wall = world.ray(from, from + self.facing * self.range)
	local clear = if wall then vectors.distance(from, wall.at) else math.huge
	for _, mark in made.list(self, self.params.mark) do
		mark.visibility = if mark.range <= clear then "anyone" else "nobody"
	end
end

return lane
