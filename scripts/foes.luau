--!strict
-- Choosing a target in a crowd of any size, without listing the crowd.

local foes = {}

--- Some foe within `range` of `thing`: the one nearest to a random point, or else the nearest.
function foes.any(thing: Thing, range: number): Entity?
	local at = thing.pos + random.direction() * random.number(range / 2)
	local foe = world.nearest({ of = thing, at = at, side = "foes", radius = range })
	if foe and vector.magnitude(foe.pos - thing.pos) <= range + foe.radius then
		return foe
	end
	return world.nearest({ of = thing, side = "foes", radius = range })
end

--- The way to the nearest foe within `range`, or with none there, the way that `thing` faces.
function foes.way(thing: Thing, range: number): vector
	local foe = world.nearest({ of = thing, side = "foes", radius = range })
	return if foe and foe.pos ~= thing.pos then vector.normalize(foe.pos - thing.pos) else thing.facing
end

return foes
