--!strict
-- Which perks can be brought together, for the rules and the screens alike. A side is "survivor" or "killer".

local loadout = {}

function loadout.tag(side: string): string
	return `{side}_perk`
end

function loadout.slots(): number
	return content.get("hunt").behaviours.perks.params.slots
end

--- The first `most` of `ids` that are perks for `side`, with no two alike or on one action.
function loadout.fit(ids: { any }, side: string, most: number): { Def }
	local perks, taken = {}, {}
	for _, id in ids do
		local def = if type(id) == "string" and content.has(id) then content.get(id) else nil
		if
			def
			and #perks < most
			and table.find(def.tags or {}, loadout.tag(side))
			and not taken[def.action or def.id]
		then
			taken[def.action or def.id] = true
			table.insert(perks, def)
		end
	end
	return perks
end

return loadout
