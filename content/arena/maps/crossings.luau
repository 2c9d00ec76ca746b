--!strict
-- Windows and pallets, for rules, bots and screens alike. Each is only a tile, so bodies and routes follow the legend,
-- and any script can destroy one.

export type Kind = "window" | "standing" | "dropped"

--- `way` leads through it, and is one long.
export type Crossing = { at: vector, kind: Kind, way: vector }

local DOWN, RIGHT = vec(0, 1), vec(1, 0)
local TILES: { [string]: { kind: Kind, way: vector } } = {
	w = { kind = "window", way = DOWN },
	v = { kind = "window", way = RIGHT },
	p = { kind = "standing", way = DOWN },
	q = { kind = "standing", way = RIGHT },
	P = { kind = "dropped", way = DOWN },
	Q = { kind = "dropped", way = RIGHT },
}

local crossings = {}

--- The middle of each that the map began with.
function crossings.all(): { vector }
	return world.match:get("crossings") or {}
end

--- Nil for a broken pallet, or any other tile.
function crossings.at(point: vector): Crossing?
	local tile = TILES[world.tile(point)]
	return tile and { at = point, kind = tile.kind, way = tile.way }
end

--- The nearest of one kind among `all` that is `within` a distance of a point, and not behind a wall.
function crossings.nearest(all: { vector }, kind: Kind, from: vector, within: number): Crossing?
	local nearest: Crossing?
	for _, at in all do
		local distance = vector.magnitude(at - from)
		local crossing = if distance <= within then crossings.at(at) else nil
		if crossing and crossing.kind == kind and world.sees(from, at) then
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
