-- Keeps the name of each link that anything takes, in order, as the match's note `crossed`.

local listener = {}

function listener.any_crossed(self: Entity, _other: Entity, link: string)
	local crossed = self:get("crossed") or {}
	table.insert(crossed, link)
	self:set("crossed", crossed)
end

return listener
