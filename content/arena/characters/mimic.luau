--!strict

local mimic = {}

function mimic.start(self: Attachment)
	self.state.disguise = self.owner:attach(self.params.disguise)
end

function mimic.after_cast(self: Attachment, ability: Attachment)
	local disguise: Attachment? = self.state.disguise
	if disguise and ability:is("ability") then
		self.state.disguise = nil
		disguise:remove()
		world.show("unmasked", { at = self.pos })
	end
end

return mimic
