--!strict

local iron_skull = {}

function iron_skull.signal(self: Attachment, name: string, event: { to: Entity })
	local stun = if name == "stunned" and event.to == self.owner then self.owner:attachment("stun") else nil
	local left = stun and stun.remaining
	if stun and left then
		stun.remaining = left * (1 - self.params.shorter / 100)
		world.show(self.params.effect, { at = self.pos })
	end
end

return iron_skull
