--!strict
-- What is pinned to the world: nameplates and progress rings, and arrows to what is out of sight.

local edge = require("./edge")
local style = require("../style")
local ui = require("@scripts/ui/widgets")
local watching = require("./watching")

--- The player's own are listed at the side.
local function afflictions(fighter: Entity): Widget
	local row = ui.row({ gap = 0 })
	for _, status in fighter:attachments("status") do
		table.insert(row, style.picture(status.def, 21))
	end
	return row
end

local function nameplate(fighter: Entity, own: boolean): Widget
	local colour = if fighter:is("killer") then style.red else style.blue
	return ui.column({
		world = fighter,
		anchor = "bottom",
		y = -fighter.radius - 9,
		gap = 0,
		not own and afflictions(fighter),
		ui.label({ text = text(if own then "text_you" else fighter.id), colour = if own then style.white else colour }),
		{
			width = 40,
			height = 4,
			value = style.health(fighter),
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
		circle("#8fe3ff", objective:get("progress") or 0),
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
	for _, fixture in world.find({ of = eye, tag = "fixture", radius = eye.sight, seen = true }) do
		table.insert(all, fixture:get("progress") and ring(fixture) or false)
	end
	for _, portal in world.find({ of = eye, tag = "portal", side = "allies" }) do
		table.insert(all, not edge.in_view(portal.pos) and edge.arrow(eye.pos, portal.pos, style.orange, 28))
	end
	local nearest = objectives[1]
	if nearest and eye.team == "survivors" and not edge.in_view(nearest.pos) then
		table.insert(all, edge.arrow(eye.pos, nearest.pos, style.blue, 28))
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
			table.insert(all, edge.arrow(eye.pos, at, style.red, 42 + style.pulse(2) * 10))
			table.insert(all, not eye:sees(foe) and { world = at, sprite = "revealed_icon", width = 28, height = 28 })
		end
	end
	return all
end
