--!strict
-- What outlasts a run. Each function takes `app.saved` or `profile.of(seat)`, so that rules and screens share them.
-- Unlocks and the purse are worked out from the records, and so can't fall out of step with them.

local lists = require("@scripts/lists")

export type Saved = (key: string) -> Data
export type Figures = { [string]: number }
--- Each metric's highest in one run, and its sum over all.
export type Records = { best: Figures, total: Figures }

local profile = {}

--- Reads what a seat has saved, as the match sees it.
function profile.of(seat: Seat): Saved
	return function(key: string): Data
		return seat:saved(key)
	end
end

function profile.records(saved: Saved): Records
	return saved("long_records") or { best = {}, total = {} }
end

--- The rank bought of each boon.
function profile.ranks(saved: Saved): Figures
	return saved("long_boons") or {}
end

--- The evolutions that have been found.
function profile.recipes(saved: Saved): { [string]: boolean }
	return saved("long_recipes") or {}
end

--- How much of an unlock's `goal` has been reached.
function profile.reached(records: Records, unlock: Def): number
	return math.min((if unlock.total then records.total else records.best)[unlock.metric] or 0, unlock.goal)
end

--- The unlocks yet to be earned, by the id of what each opens.
function profile.locks(records: Records): { [string]: Def }
	local locks = {}
	for _, unlock in content.list({ kind = "Unlock" }) do
		if profile.reached(records, unlock) < unlock.goal then
			locks[unlock.opens] = unlock
		end
	end
	return locks
end

--- Up to `count` of those, the nearest to being earned first.
function profile.nearest(records: Records, count: number): { Def }
	local left, nearest = {}, {}
	for _, unlock in content.list({ kind = "Unlock" }) do
		if profile.reached(records, unlock) < unlock.goal then
			table.insert(left, unlock)
		end
	end
	for index = 1, math.min(count, #left) do
		nearest[index] = lists.best(left, function(unlock: Def): number?
			return if table.find(nearest, unlock) then nil else profile.reached(records, unlock) / unlock.goal
		end) :: Def
	end
	return nearest
end

function profile.price(boon: Id, rank: number): number
	return content.stat(boon, "price") * rank
end

--- All the gold ever earned, less what the boons now held cost.
function profile.purse(saved: Saved): number
	local purse, ranks = profile.records(saved).total.gold or 0, profile.ranks(saved)
	for _, boon in content.list({ tag = "long_boon" }) do
		for rank = 1, math.min(ranks[boon.id] or 0, boon.max_level or 1) do
			purse -= profile.price(boon, rank)
		end
	end
	return purse
end

return profile
