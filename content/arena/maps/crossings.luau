--!strict
-- Windows and pallets, for rules, bots and screens alike. Each is only a tile, so bodies and routes follow the legend,
-- and any script can build or destroy one.

export type Kind = "window" | "standing" | "dropped"

--- `way` leads through it, and is one long. The match has a list of them as "crossings", if its map has any.
export type Crossing = { at: vector, way: vector }

local KINDS: { [string]: Kind } =
	{ w = "window", v = "window", p = "standing", q = "standing", P = "dropped", Q = "dropped" }

local crossings = { KINDS = KINDS }

function crossings.all(): { Crossing }
	return world.match:get("crossings") or {}
end

--- Nil for a broken pallet, or any other tile.
function crossings.kind(at: vector): Kind?
	return KINDS[world.tile(at)]
end

--- The nearest of one kind in `list` that is `within` a distance of a point, and not behind a wall.
function crossings.nearest(list: { Crossing }, kind: Kind, from: vector, within: number): Crossing?
	local nearest: Crossing?
	for _, crossing in list do
		local distance = vector.magnitude(crossing.at - from)
		if distance <= within and crossings.kind(crossing.at) == kind and world.sees(from, crossing.at) then
			nearest, within = crossing, distance
		end
	end
	return nearest
end

--- The way from a crossing to the side that a point is on.
function crossings.side(crossing: Crossing, point: vector): vector
	return if vector.dot(point - crossing.at, crossing.way) >= 0 then crossing.way else -crossing.way
end

return crossings
