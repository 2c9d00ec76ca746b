--!strict
-- Ties its carrier to a teammate: each gets a tether whose `giver` is the other.

local bond = {}

function bond.start(self: Attachment)
	self:every(self.params.every, "look")
end

function bond.look(self: Attachment)
	local twin, partner: Entity? = self.owner, self.state.partner
	if partner and partner.alive then
		if twin:sees(partner) then
			world.show("cord", { at = twin.pos, to = partner.pos, team = self.team })
		end
		return
	end
	partner = world.nearest({ side = "allies", tag = "fighter", radius = twin.sight, seen = true, except = { twin } })
	if partner then
		twin:attach("tether", { by = partner })
		partner:attach("tether", { by = twin })
		self.state.partner = partner
	end
end

return bond
