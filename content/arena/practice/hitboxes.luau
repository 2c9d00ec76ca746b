--!strict
-- Draws what touches and what is touched: bodies, shots and zones, and the reach of the player's own blows.

local style = require("../screens/style")
local vectors = require("@scripts/vectors")

local function circle(thing: Entity, radius: number, colour: string): Widget
	local side = vectors.distance(app.project(vector.zero) :: vector, app.project(vec(radius * 2, 0)) :: vector)
	return { world = thing, shape = "circle", width = side, height = side, outline = colour, line = 2 }
end

local function reach(eye: Entity, ability: Attachment): Widget?
	local shape = ability.def.params and ability.def.params.shape
	if not shape or ability.range > eye.sight then
		return nil
	end
	local share, sector = content.get(shape).look.arc / 360, circle(eye, ability.range, style.gold .. "70")
	-- A sweep starts from the top.
	sector.sweep, sector.angle = share, vectors.angle(eye.facing) + math.pi * (0.5 - share)
	sector.fill, sector.line = if share < 1 then style.gold .. "18" else nil, 1
	return sector
end

return function(eye: Entity): Widget
	local all: Widget = { anchor = "fill" }
	for _, ability in eye:attachments("ability") do
		table.insert(all, ability.cooling == 0 and reach(eye, ability) or false)
	end
	for _, body in world.find({ of = eye, radius = eye.sight, seen = true }) do
		table.insert(
			all,
			circle(body, body.radius, if body.team == eye.team or not body.team then style.green else style.red)
		)
	end
	for _, shot in world.find({ of = eye, layer = "shot", radius = eye.sight, seen = true }) do
		local touches = shot.def.touches
		table.insert(all, touches and touches ~= "Nobody" and circle(shot, shot.radius, style.white) or false)
	end
	return all
end
