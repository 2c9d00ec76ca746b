--!strict

local armed_by_lot = {}

function armed_by_lot.start(self: Entity)
	local pool = content.list({ tag = "long_weapon" })
	self:attach(pool[world.seed % #pool + 1])
end

return armed_by_lot
