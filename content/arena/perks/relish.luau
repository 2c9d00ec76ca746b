--!strict

local relish = {}

function relish.dealt(self: Attachment, hit: Hit)
	local run = self.owner:attachment("arena:run")
	if run and hit.weapon and hit.weapon.def.action == "arena:attack" then
		run:send("regain", self.params.regains)
		world.show(self.params.effect, { at = self.pos })
	end
end

return relish
