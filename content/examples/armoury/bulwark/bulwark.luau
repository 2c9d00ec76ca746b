--!strict

type Plated = Entity & { plating: number }

local bulwark = {}

function bulwark.start(self: Attachment)
	self:every(self.params.every, "check")
end

function bulwark.check(self: Attachment)
	local state, still = self.state, self.pos == self.state.at
	self:modify("damage", if still then { percent = (self.owner :: Plated).plating, of = "weapon" } else nil)
	if still and not state.still then
		world.show("braced", { at = self.pos })
	end
	state.at, state.still = self.pos, still
end

function bulwark.before_damage(self: Attachment, hit: Hit)
	hit.amount *= 1 - (self.owner :: Plated).plating / 100
end

return bulwark
