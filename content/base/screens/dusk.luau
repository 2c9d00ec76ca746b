--!strict
-- The backdrop of the hall: stars, a moon, and a castle among pines.

local STARS, PINE_GAP = 70, 44

-- The same number from 0 to 1 each time, for each `n`.
local function scatter(n: number): number
	return math.sin(n * 127.1) * 43758.5453 % 1
end

local function pines(scene: Widget, colour: string, height: number, base: number)
	for n = 0, app.size.x // PINE_GAP + 1 do
		local tall = height * (0.6 + 0.4 * scatter(n + height))
		local x = (n + scatter(n * height)) * PINE_GAP - tall / 2
		table.insert(scene, {
			anchor = "bottom_left",
			sprite = "base:pine",
			colour = colour,
			width = tall,
			height = tall,
			x = x,
			y = 16 - base,
		})
	end
	table.insert(scene, { anchor = "bottom", width = app.size.x, height = base, fill = colour })
end

return function(): Widget
	local size = app.size
	local scene: Widget = {
		anchor = "fill",
		{ anchor = "top", width = size.x, height = size.y * 0.55, fill = "#08061a", fade = "#2b1746" },
		{ anchor = "bottom", width = size.x, height = size.y * 0.45, fill = "#2b1746", fade = "#e2694a" },
	}
	for n = 1, STARS do
		local side, low = if n % 6 == 0 then 4 else 2, scatter(n + 0.5)
		table.insert(scene, {
			anchor = "top_left",
			x = scatter(n) * size.x,
			y = low * size.y * 0.6,
			width = side,
			height = side,
			fill = "#fff4d6",
			opacity = (1 - low * 0.8) * (0.65 + 0.35 * math.sin(app.time * (0.6 + low) + n)),
		})
	end
	table.insert(scene, {
		anchor = "top_right",
		x = 24,
		y = 20,
		width = 220,
		height = 220,
		padding = 60,
		sprite = "base:moon",
		glow = "#fbeecb38",
	})
	pines(scene, "#2a163f", 130, 90)
	table.insert(scene, { anchor = "bottom_left", x = -50, y = -90, width = 280, height = 196, sprite = "base:castle" })
	pines(scene, "#0a0717", 110, 44)
	return scene
end
