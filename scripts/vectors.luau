--!strict
-- What Luau's own `vector` library lacks for a flat world.

local vectors = {}

--- `v` with a length of 1, or zero for zero. `vector.normalize` gives NaN there.
function vectors.unit(v: vector): vector
	local length = vector.magnitude(v)
	return if length > 0 then v / length else vector.zero
end

function vectors.distance(a: vector, b: vector): number
	return vector.magnitude(b - a)
end

--- The vector of length 1 that points `angle` radians clockwise from the right.
function vectors.heading(angle: number): vector
	return vec(math.cos(angle), math.sin(angle))
end

function vectors.angle(v: vector): number
	return math.atan2(v.y, v.x)
end

--- `v` turned clockwise.
function vectors.turn(v: vector, angle: number): vector
	local cos, sin = math.cos(angle), math.sin(angle)
	return vec(v.x * cos - v.y * sin, v.x * sin + v.y * cos)
end

--- The point nearest to `at` that is at least `margin` inside the map.
function vectors.inside(at: vector, margin: number): vector
	local inset = vec(margin, margin)
	return vector.max(vector.min(at, world.size - inset), inset)
end

return vectors
