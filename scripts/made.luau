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
	for _, own in { self.duration, content.stat(self.id, "duration", self.level) } do
		if math.abs((self.remaining or own) - own) <= 1 / timers.TICKS_A_SECOND then
			self.remaining = nil
		end
	end
end

--- The seconds that such an attachment gives to what it makes, or nil if it has no `duration`.
function made.duration(self: Attachment): number?
	if self.duration > 0 then
		return self.duration
	end
	-- A penalty that takes all the time away leaves one tick, since 0 would mean for ever.
	return if content.stat(self.id, "duration", self.level) > 0 then 1 / timers.TICKS_A_SECOND else nil
end

return made
