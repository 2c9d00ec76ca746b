--!strict
-- Stood in for `seconds` in all, it gives a status with the tag `gives`, and goes. "charge" runs from 0 to 1.

local run = require("../run")

local shrine = {}

function shrine.touch(self: Entity, hero: Entity)
	local charge = (self:get("charge") or 0) + self.rehit / self.params.seconds
	self:set("charge", charge)
	local blessing: Def? = charge >= 1 and random.pick(content.list({ tag = self.params.gives })) or nil
	if blessing then
		hero:attach(blessing)
		run.announce(blessing.id)
		world.show(self.params.effect, { at = self.pos })
		world.add_metric("shrines", 1)
		self:remove()
	end
end

return shrine
