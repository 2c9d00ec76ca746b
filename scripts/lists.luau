--!strict
-- What Luau's own `table` library lacks.

local lists = {}

--- Shuffles `list` in place, and returns it.
function lists.shuffle<T>(list: { T }, stream: Stream): { T }
	for index = #list, 2, -1 do
		local other = stream.integer(1, index)
		list[index], list[other] = list[other], list[index]
	end
	return list
end

--- The first item with the highest score. An item scored nil is passed over.
function lists.best<T>(list: { T }, score: (T) -> number?): T?
	local best: T?, highest = nil, -math.huge
	for _, item in list do
		local value = score(item)
		if value and value > highest then
			best, highest = item, value
		end
	end
	return best
end

return lists
