-- What this pack's tests share.

local support = {}

--- The hero with just `id`, under the first seat, and what it carries.
function support.hero_with(id)
	local hero = world.spawn("night:hero", { at = vec(500, 500) })
	hero:attachment("night:magic_knife"):remove()
	world.seats[1].entity = hero
	return hero, hero:attach(id)
end

--- A dummy this far from the hero.
function support.dummy(x, y)
	return world.spawn("scene:dummy", { at = vec(500 + x, 500 + (y or 0)) })
end

return support
