--!strict

local over_time = require("@scripts/statuses/over_time")

local triage = {}

function triage.signal(self: Attachment, name: string, healing: over_time.Healing)
	if name ~= "healed" or healing.by ~= self.owner or healing.to == self.owner then
		return
	end
	local params, patient = self.params, healing.to
	if patient.hp - healing.amount < patient.max_hp * params.under / 100 then
		patient:heal(healing.amount * params.bonus / 100)
	end
end

return triage
