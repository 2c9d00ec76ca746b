--!strict
-- Rids its carrier of whatever it `resists`.

local cure = {}

function cure.start(self: Attachment)
	for _, tag in self.def.resists or {} do
		for _, ailment in self.owner:attachments(tag) do
			if ailment ~= self then
				ailment:remove()
			end
		end
	end
end

return cure
