--!strict
-- What follows anyone's abilities: `endlag` shows as a status, and each use counts in a metric such as "used_fist".

local fighter = {}

function fighter.after_cast(self: Attachment, ability: Attachment)
	if ability:is("ability") or ability:is("trait") then
		world.add_metric(`used_{string.match(ability.id, ":(.*)")}`, 1)
		if ability.endlag > 0 then
			self.owner:attach(self.params.endlag, { duration = ability.endlag })
		end
	end
end

return fighter
