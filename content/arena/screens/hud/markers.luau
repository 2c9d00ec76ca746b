--!strict
-- What is pinned to the world: nameplates and progress rings, and arrows to what is out of sight.

local style = require("../style")
local ui = require("@scripts/ui/widgets")
local watching = require("./watching")

--- How far inside the view's edges the arrows run, which keeps them clear of the clock and the slots.
local INSET = vec(32, 128)

local function nameplate(fighter: Entity, own: boolean): Widget
	local colour = if fighter:is("killer") then style.red else style.blue
	return ui.column({
		world = fighter,
		anchor = "bottom",
		y = -fighter.radius - 9,
		gap = 0,
		ui.label({ text = text(if own then "text_you" else fighter.id), colour = if own then style.white else colour }),
		{
			width = 40,
			height = 4,
			value = fighter.hp / fighter.max_hp,
			fill = "#000000c0",
			colour = if fighter:is("killer") then style.red else style.green,
		},
	})
end

local function ring(objective: Entity): Widget
	local side = objective.radius * 3.6
	local function circle(colour: string, sweep: number?): Widget
		return { anchor = "fill", shape = "circle", outline = colour, line = 4, sweep = sweep }
	end
	return {
		world = objective,
		width = side,
		height = side,
		circle("#3b4bb0"),
		circle("#8fe3ff", objective:get("progress")),
	}
end

local function in_view(point: vector): boolean
	local past = vector.abs((app.project(point) :: vector) - app.size / 2) - app.view / 2
	return math.max(past.x, past.y) < 0
end

local function arrow(from: vector, to: vector, colour: string, side: number): Widget
	local way = to - from + vec(0.001, 0)
	-- Near the edge of the map, the camera is not centred on whom it follows.
	local half = app.view / 2 - INSET
	local start = vector.clamp((app.project(from) :: vector) - app.size / 2, -half, half)
	local room = (half - start * vector.sign(way)) / vector.max(vector.abs(way), vector.one * 0.001)
	local at = start + way * math.min(room.x, room.y)
	return {
		anchor = "centre",
		x = at.x,
		y = at.y,
		width = side,
		height = side,
		sprite = "arrow_icon",
		colour = colour,
		glow = colour .. "50",
		angle = math.atan2(way.y, way.x),
	}
end

return function(watch: watching.Watch): Widget
	local all: Widget, eye = { anchor = "fill" }, watch.eye
	if not eye then
		return all
	end
	local objectives = world.find({ of = eye, tag = "objective" })
	for _, objective in objectives do
		table.insert(all, ring(objective))
	end
	local nearest = objectives[1]
	if nearest and eye.team == "survivors" and not in_view(nearest.pos) then
		table.insert(all, arrow(eye.pos, nearest.pos, style.blue, 28))
	end
	for _, member in watch.roster do
		local fighter = member.entity
		if fighter.alive and not fighter:is("disguised") and (member.team == watch.team or eye:sees(fighter)) then
			table.insert(all, nameplate(fighter, fighter.seat == app.seat))
		end
	end
	table.insert(all, eye:is("disguised") and style.pointer(eye))
	for _, foe in watch.foes do
		local beacon = foe:attachment("beacon")
		local at = beacon and beacon:get("at")
		if at then
			table.insert(all, arrow(eye.pos, at, style.red, 42 + style.pulse(2) * 10))
			table.insert(all, not eye:sees(foe) and { world = at, sprite = "revealed_icon", width = 28, height = 28 })
		end
	end
	return all
end
