--!strict
-- Input buffering, as a behaviour of any ability: a tap that comes just too early starts it as soon as it can start.
--
-- params: `seconds`, for which a press is remembered.

local numbers = require("../numbers")

local buffer = {}

local function can_start(self: Attachment): boolean
	local owner = self.owner
	if self.cooling > 0 or owner.busy > 0 then
		return false
	end
	for _, carried in owner:attachments() do
		if carried.winding or table.find(carried.def.blocks or {}, "Cast") then
			return false
		end
	end
	return not self.def.needs_target or world.nearest({ side = "foes", radius = self.range }) ~= nil
end

function buffer.press(self: Attachment)
	self:cancel("retry")
	if not can_start(self) then
		self:every(0, "retry", world.time + self.params.seconds)
	end
end

function buffer.before_cast(self: Attachment)
	self:cancel("retry")
end

function buffer.retry(self: Attachment, deadline: number)
	if can_start(self) and self:send("before_cast") ~= false then
		self.winding = self.windup
	elseif not numbers.reaches(deadline, world.time) then
		self:cancel("retry")
	end
end

return buffer
