--!strict
-- A foe's blow of at `least` some damage sends its victim flying off, which gives a chase a second round.

local grant = require("@scripts/grants")

local nerves = {}

function nerves.damaged(self: Attachment, hit: Hit)
	if hit.amount >= self.params.least and hit.attacker and hit.attacker.team ~= self.team then
		grant(self, self.owner, self.params.applies)
	end
end

return nerves
