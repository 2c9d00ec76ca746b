--!strict
-- Where fighters and objectives can be put.

local places = {}

--- Of `tries` of the map's "spots", or free cells if it has none, the empty one farthest from all of `others`. Any as
--- far as `enough` will do.
function places.away_from(others: { vector }, tries: number, enough: number?): vector
	local best, widest = vector.zero, -1
	local spots: { vector } = world.match:get("spots") or {}
	for _ = 1, tries do
		local place = random.spawns.pick(spots) or assert(random.spawns.spot(world.size / 2), "the map is all wall")
		local gap = if world.nearest({ at = place, radius = 0 }) then 0 else enough or math.huge
		for _, other in others do
			gap = math.min(gap, vector.magnitude(other - place))
		end
		if gap > widest then
			best, widest = place, gap
		end
	end
	return best
end

return places
