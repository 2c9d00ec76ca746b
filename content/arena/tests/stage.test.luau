-- What the tests of characters and perks share. They play on the empty field, with no rules.

local stage = {}

stage.MIDDLE = vec(1000, 1000)

--- A fighter with the mode's kit, any `perks`, and a seat that stands still, this far from the middle.
function stage.fighter(id, x, y, perks)
	local team = if table.find(content.get(id).tags, "killer") then "killer" else "survivors"
	local body = world.spawn(id, { at = stage.MIDDLE + vec(x or 0, y or 0), team = team })
	for _, kit in content.get("hunt").params.kits[team] do
		body:attach(kit.id)
	end
	for _, perk in perks or {} do
		body:attach(perk)
	end
	world.add_seat().entity = body
	return body
end

--- Holds an action for one tick, and from then on aims to the right, or along `way`.
function stage.tap(body, action, way)
	local aim = body.pos + (way or vec(1, 0)) * 5000
	test.input({ aim = aim, hold = { action } }, body.seat)
	test.step()
	test.input({ aim = aim }, body.seat)
end

--- Taps, and plays until the windup is over.
function stage.use(body, ability, way)
	local it = body:attachment(ability)
	stage.tap(body, it.def.action, way)
	test.wait(function()
		return not it.winding
	end)
end

--- Builds a wall from north to south, this far from the middle.
function stage.wall(x)
	for y = -200, 200, world.tile_size do
		world.set_tile(stage.MIDDLE + vec(x, y), "#")
	end
end

--- The seconds left of a status, or nil without it.
function stage.left(body, status)
	local it = body:attachment(status)
	return it and it.remaining
end

return stage
