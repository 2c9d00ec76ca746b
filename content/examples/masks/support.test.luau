-- What this pack's tests share.

local support = {}

--- A fighter with the mode's kit and a seat that stands still, this far from a point in the open.
function support.fighter(id, x, y)
	local killer = table.find(content.get(id).tags, "killer")
	local body = world.spawn(id, { at = vec(500 + x, 500 + (y or 0)), team = if killer then "killer" else "survivors" })
	for _, kit in content.get("arena:hunt").params.kits[body.team] do
		body:attach(kit.id)
	end
	world.add_seat().entity = body
	return body
end

--- Holds an action for a while, aiming to the right unless told.
function support.hold(body, action, seconds, aim)
	test.input({ aim = aim or body.pos + vec(1000, 0), hold = { "arena:" .. action } }, body.seat)
	test.play(seconds)
	test.input({}, body.seat)
end

return support
