--!strict

local grant = require("@scripts/grants")

local fury = {}

function fury.signal(self: Attachment, name: string, event: { to: Entity })
	if name == "stunned" and event.to == self.owner then
		-- A perk may yet shorten the stun, so its end is watched for.
		self:every(0, "simmer")
	end
end

function fury.simmer(self: Attachment)
	local params, owner = self.params, self.owner
	if owner:attachment("stun") then
		return
	end
	self:cancel("simmer")
	grant(self, owner, params.applies)
	for _, ability in owner:attachments(params.readies) do
		ability.cooling = 0
	end
	world.show(params.effect, { at = self.pos })
end

return fury
