--!strict
-- Whoever does something loud has "clatter" set on them for a moment, which bots hear.
--
-- params: `signals`, those whose `by` is loud; `seconds`.

local noises = {}

function noises.signal(self: Entity, name: string, event: { by: Entity })
	local params = self.params
	if table.find(params.signals, name) then
		event.by:set("clatter", true)
		self.state[event.by] = (self.state[event.by] or 0) + 1
		self:after(params.seconds, "hush", event.by)
	end
end

-- `state` counts each one's noises, so that the end of the first does not cut the second short.
function noises.hush(self: Entity, maker: Entity)
	local left = (self.state[maker] or 1) - 1
	self.state[maker] = if left > 0 then left else nil
	maker:set("clatter", left > 0 or nil)
end

return noises
