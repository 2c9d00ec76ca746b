--!strict

local grant = require("@scripts/grants")

local bloodhound = {}

function bloodhound.dealt(self: Attachment, hit: Hit)
	local params, victim = self.params, hit.victim
	if hit.weapon and hit.weapon:is("ability") and victim.alive and victim.hp < victim.max_hp * params.under / 100 then
		grant(self, victim, params.applies)
		world.show(params.effect, { at = victim.pos })
	end
end

return bloodhound
