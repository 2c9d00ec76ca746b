--!strict

local bell = {}

function bell.killed(self: Attachment, hit: Hit)
	if random.chance(world.setting("rising")) then
		-- What the bell spawns has its kills tallied under the bell. It is worth no gem a second time.
		local risen = self:spawn(hit.victim.id, { at = hit.victim.pos, team = self.team, stats = { xp = 0 } })
		risen:attach("risen")
	end
end

return bell
