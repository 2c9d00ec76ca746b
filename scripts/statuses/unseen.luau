--!strict
-- Only its carrier's own team can see it, until it casts something.
--
-- params: `ends`, the tag of the attachments whose cast gives it away. Without one, any cast does.

local overrides = require("../overrides")

local unseen = {}

function unseen.refreshed(self: Attachment)
	self.state.given = world.tick
end

function unseen.start(self: Attachment)
	unseen.refreshed(self)
	overrides.begin(self, "visibility", if self.owner.visibility == "nobody" then "nobody" else "allies")
end

function unseen.after_cast(self: Attachment, cast: Attachment)
	local state, ends = self.state, self.params.ends
	-- The first cast to finish on the tick that it was given is the one that gave it.
	local gave_it = state.given == world.tick
	state.given = nil
	if not gave_it and (not ends or cast:is(ends)) then
		self:remove()
	end
end

function unseen.stop(self: Attachment)
	overrides.finish(self, "visibility", { value = "allies", under = "anyone" })
end

return unseen
