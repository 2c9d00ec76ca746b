--!strict
-- Stood in for `seconds` in all, it gives a status with the tag `gives`, and goes. "charge" runs from 0 to 1.

local numbers = require("@scripts/numbers")
local run = require("../run")

local shrine = {}

function shrine.touch(self: Entity, hero: Entity)
	if not run.is_ally(hero) then
		return
	end
	local charge = (self:get("charge") or 0) + self.rehit / self.params.seconds
	self:set("charge", charge)
	local is_full = numbers.reaches(charge, 1)
	local blessing: Def? = if is_full then random.pick(content.list({ tag = self.params.gives })) else nil
	if blessing then
		hero:attach(blessing)
		run.announce(blessing.id)
		world.show(self.params.effect, { at = self.pos })
		world.add_metric("shrines", 1)
		self:remove()
	end
end

return shrine
