--!strict
-- Whoever does something loud has "clatter" set on them for a moment, which bots hear.
--
-- params: `signals`, those whose `by` is loud; `seconds`.

local noises = {}

function noises.signal(self: Entity, name: string, event: { by: Entity })
	local params = self.params
	if table.find(params.signals, name) then
		event.by:set("clatter", true)
		self:after(params.seconds, "hush", event.by)
	end
end

function noises.hush(_self: Entity, maker: Entity)
	maker:set("clatter", nil)
end

return noises
