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

--- An index of `weights`, each as likely as its weight. One below 0 counts as 0. Nil if all are 0.
function lists.weighted(weights: { number }, stream: Stream): number?
	local total = 0
	for _, weight in weights do
		total += math.max(weight, 0)
	end
	local mark = stream.number(total)
	for index, weight in weights do
		mark -= math.max(weight, 0)
		if mark < 0 then
			return index
		end
	end
	return nil
end

--- An item of `list`, each as likely as its `weight`.
function lists.draw<T>(list: { T }, stream: Stream, weight: (T) -> number): T?
	local weights = {}
	for index, item in list do
		weights[index] = weight(item)
	end
	return list[lists.weighted(weights, stream) or 0]
end

--- The keys of a map, in order.
function lists.keys<K, V>(map: { [K]: V }): { K }
	local keys = {}
	for key in map do
		table.insert(keys, key)
	end
	table.sort(keys :: { any })
	return keys
end

return lists
