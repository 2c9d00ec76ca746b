--!strict
-- What an attachment makes. All its scripts share one `made`, so each must pick out its own.

local timers = require("./timers")

local made = {}

--- The living entities of this id that it has spawned, oldest first.
function made.list(self: Attachment, id: string): { Entity }
	local list = {}
	for _, entity in self:made() do
		if entity:is(id) then
			table.insert(list, entity)
		end
	end
	return list
end

--- Removes those.
function made.remove(self: Attachment, id: string)
	for _, entity in made.list(self, id) do
		entity:remove()
	end
end

--- For the `start` of an attachment whose `duration` is for what it makes: it lasts, unless it was given for some
--- other time.
function made.outlast(self: Attachment)
	if math.abs((self.remaining or 0) - self.duration) <= 1 / timers.TICKS_A_SECOND then
		self.remaining = nil
	end
end

return made
