--!strict
-- Kills heal its carrier.
--
-- params: `heals`, health for a kill; `every`, the least seconds from one to the next; `own`, true to count only the
-- kills of the weapon that runs this.

local numbers = require("../numbers")

local leech = {}

function leech.killed(self: Attachment, hit: Hit)
	local params = self.params
	if numbers.reaches(world.time, self.state.next or 0) and (not params.own or hit.weapon == self) then
		self.state.next = world.time + (params.every or 0)
		self.owner:heal(params.heals)
	end
end

return leech
