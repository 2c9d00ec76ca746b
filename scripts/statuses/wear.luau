--!strict
-- Its carrier looks like something else for as long as it lasts. Of several, the newest shows.
--
-- params: `looks`, the ids of entities, of which one is drawn.

local overrides = require("../overrides")

local wear = {}

function wear.start(self: Attachment)
	local look = random.pick(self.params.looks)
	if look then
		self.state.look = content.get(look).id
		overrides.begin(self, "look", self.state.look)
	end
end

function wear.stop(self: Attachment)
	if self.state.look then
		overrides.finish(self, "look", { value = self.state.look })
	end
end

return wear
