--!strict
-- Remembers its carrier's way. While it is ready, a marker shows its own side where it would lead.

local backtrack = {}

function backtrack.start(self: Attachment)
	self.state.trail, self.state.marker = {}, self:spawn(self.params.marker)
	backtrack.remember(self)
	self:every(self.params.every, "remember")
end

function backtrack.remember(self: Attachment)
	local params, trail, marker: Entity = self.params, self.state.trail, self.state.marker
	table.insert(trail, self.pos)
	if #trail > math.round(params.seconds / params.every) + 1 then
		table.remove(trail, 1)
	end
	marker.pos, marker.visibility = trail[1], if self.cooling == 0 then "allies" else "nobody"
end

function backtrack.cast(self: Attachment)
	local to = self.state.trail[1]
	world.show(self.params.effect, { at = self.pos })
	world.show(self.params.effect, { at = to, team = self.team })
	self.owner.pos = to
end

return backtrack
