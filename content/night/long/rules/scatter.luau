--!strict
-- Keeps putting a `thing` just out of sight, as a reason to move. Past `most`, the farthest goes.

local run = require("../run")

local scatter = {}

function scatter.start(self: Entity)
	self:every(self.params.every, "place")
end

function scatter.place(self: Entity)
	local params = self.params
	local radius = content.stat(params.thing, "radius")
	local thing = world.spawn(params.thing, { at = world.free_spot(run.offstage(radius), radius) })
	local all = world.find({ of = run.hero(), layer = thing.layer, id = params.thing })
	if #all > params.most then
		all[#all]:remove()
	end
end

return scatter
