--!strict
-- Footwork for a bot whose weapons fire by themselves: keep off the foes, gather what they drop, avoid the corners.

local vectors = require("../vectors")

export type Style = {
	--- From how far foes press on it.
	caution: number,
	--- The weights of keeping off foes, of circling them, of pickups and of the map's middle.
	fear: number,
	swirl: number,
	greed: number,
	centring: number,
}

--- The way that `body` should walk.
return function(body: Entity, style: Style): vector
	local at = body.pos
	local away = world.pressure({ of = body, side = "foes", radius = style.caution })
	local middle = world.size / 2
	local inward = (middle - at) / math.max(middle.x, middle.y)
	-- Sideways round the middle, since running straight from a horde ends at a wall.
	local round = vectors.unit(vec(-inward.y, inward.x)) * vector.magnitude(away)
	local wish = away * style.fear + round * style.swirl + inward * vector.magnitude(inward) * style.centring
	local pickup = world.nearest({ of = body, layer = "pickup" })
	if pickup then
		wish += vectors.unit(pickup.pos - at) * style.greed
	end
	return wish
end
