--!strict
-- Behind the menus: a stage's own ground and fixtures, under the sky of a difficulty.

local flourish = require("@night/presentation/flourish")

local HORIZON, TILE, STARS, BATS, PINE = 200, 64, 50, 5, 38

--- For a difficulty that names no `sky`.
local SKY = "#3a2a6a"

local scatter = flourish.scatter

local function put(scene: Widget, sprite: string?, x: number, y: number, side: number, colour: string?)
	local corner = vec(x, y) - vec(side, side) / 2
	table.insert(scene, {
		anchor = "top_left",
		x = corner.x,
		y = corner.y,
		width = side,
		height = side,
		sprite = sprite,
		colour = colour,
	})
end

local function sky(scene: Widget, tier: Def)
	local width, colour = app.size.x, tier.params and tier.params.sky or SKY
	local moon = math.max(width / 2 - 530, 70)
	table.insert(scene, { anchor = "top", width = width, height = HORIZON, fill = "#0c0820", fade = colour })
	for n = 1, STARS do
		local x, y = scatter(n) * width, scatter(n + 0.5) * HORIZON / 2
		local opacity = 0.5 + 0.4 * math.sin(app.time + n)
		table.insert(
			scene,
			{ anchor = "top_left", x = x, y = y, width = 2, height = 2, fill = "#fff4d6", opacity = opacity }
		)
	end
	put(scene, tier.icon, moon, 84, 128)
	scene[#scene].glow = colour .. "80"
	for n = 1, BATS do
		local x = (scatter(n) * width + app.time * (30 + n * 8)) % (width + 80) - 40
		put(scene, "far_bat_art", x, 30 + n * 18 + math.sin(app.time * 2 + n) * 8, 33)
	end
	put(scene, "base:castle", width / 2 + 530, HORIZON - 76, 240)
	for n = 0, width // PINE + 1 do
		local tall = 50 + scatter(n) * 44
		put(scene, "base:pine", n * PINE, HORIZON + 12 - tall / 2, tall, "#120c26")
	end
end

local function ground(scene: Widget, stage: Def)
	local floor, fixtures = stage.floor or {}, stage.params and stage.params.fixtures
	table.insert(
		scene,
		{ anchor = "bottom", width = app.size.x, height = app.size.y - HORIZON, fill = stage.ground or "#0c0820" }
	)
	for row = 0, if floor[1] then (app.size.y - HORIZON) // TILE else -1 do
		for column = 0, app.size.x // TILE do
			local sprite = floor[math.floor(scatter(row * 97 + column) * #floor) + 1]
			put(scene, sprite, (column + 0.5) * TILE, HORIZON + (row + 0.5) * TILE, TILE)
		end
	end
	-- Down both sides, clear of the menu.
	for index, thing in fixtures and fixtures.things or {} do
		local def, way = content.get(thing.id), if index % 2 == 0 then 1 else -1
		local x = app.size.x / 2 + way * (545 + scatter(index) * 60)
		local side = content.stat(def, "radius") * 2 * TILE / (stage.tile_size or TILE)
		put(scene, def.look and def.look.sprite, x, HORIZON + (index - 0.5) * 62, side)
	end
end

return function(stage: Def, tier: Def): Widget
	local scene: Widget = { anchor = "fill" }
	sky(scene, tier)
	ground(scene, stage)
	table.insert(scene, { anchor = "fill", vignette = "#05030fa0" })
	return scene
end
