-- Has every handler, and passes each call on to the functions that the case has registered with `api.on`.
--
-- Those functions are kept in the match's `state`, which is meant for plain data. That holds only because no case
-- lasts until a keyframe, at 5 seconds.

local HANDLERS = [[
	start stop think changed refreshed press release before_cast cast after_cast touch hit_wall
	before_deal before_damage damaged dealt died killed
	any_start any_before_damage any_damaged any_died before_offer any_order signal map_changed
]]

-- These are for timers, offers and `send` to name.
local FUNCTIONS = "alarm chime chosen question"

local probe = {}

for name in string.gmatch(HANDLERS .. FUNCTIONS, "%S+") do
	probe[name] = function(self: Thing, ...: any): any
		local answer = nil
		for _, reaction in world.match.state[name] or {} do
			if reaction.who == self or (type(reaction.who) == "string" and self:is(reaction.who)) then
				local given = reaction.run(self, ...)
				answer = if answer == nil then given else answer
			end
		end
		return answer
	end
end

function probe.run_errand(self: Thing)
	local errand = world.match.state.errand
	world.match.state.errand = nil
	if errand then
		errand(self)
	end
end

return probe
