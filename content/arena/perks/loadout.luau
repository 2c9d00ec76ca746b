--!strict
-- Which perks can be brought together, for the rules and the screens alike. A side is "survivor" or "killer".

local loadout = {}

function loadout.side(character: string): string
	return if table.find(content.get(character).tags or {}, "killer") then "killer" else "survivor"
end

function loadout.tag(side: string): string
	return `{side}_perk`
end

function loadout.slots(): number
	return content.get("hunt").behaviours.perks.params.slots
end

--- The first `most` of `ids` that are perks for `side`, with no two alike or on one action.
function loadout.fit(ids: { any }, side: string, most: number): { string }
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
			table.insert(perks, def.id)
		end
	end
	return perks
end

--- `worn` without `id` if it is there, and otherwise with it, in place of the oldest or of one on the same action.
function loadout.toggle(worn: { string }, id: string, side: string): { string }
	local ids, place = table.clone(worn), table.find(worn, id)
	if place then
		table.remove(ids, place)
	else
		table.insert(ids, 1, id)
	end
	return loadout.fit(ids, side, loadout.slots())
end

return loadout
