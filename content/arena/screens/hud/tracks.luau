--!strict
-- Footsteps. Each is heard from where it falls. A running foe's also leaves a print, and ripples through the dark.

local style = require("../style")
local watching = require("./watching")

type Step = { at: vector, angle: number, time: number, colour: string, heard: boolean }

local function tread(eye: Entity, walker: Entity, way: vector, params: any, steps: { Step })
	local offset, running = walker.pos - eye.pos, walker:get("sprinting")
	local loudness = 1 - vector.magnitude(offset) / (params.earshot * (if running then 1 else 0.5))
	local kills, hidden = walker:is("killer"), walker:is("disguised") and not running
	if loudness > 0 and not hidden then
		local pan = math.clamp(offset.x / params.earshot * 2, -1, 1)
		app.sound(if kills then "stomp_sound" else "step_sound", { volume = loudness, pan = pan })
	end
	if running and walker.team ~= eye.team then
		table.insert(steps, {
			at = walker.pos,
			angle = math.atan2(way.y, way.x),
			time = world.time,
			colour = if kills then style.red else style.orange,
			heard = loudness > 0 and not eye:sees(walker),
		})
	end
end

local function mark(all: Widget, eye: Entity, step: Step, params: any)
	local age = world.time - step.time
	if vector.magnitude(step.at - eye.pos) < eye.sight and world.sees(eye.pos, step.at) then
		table.insert(all, {
			world = step.at,
			width = 22,
			height = 22,
			sprite = "prints_art",
			angle = step.angle,
			colour = step.colour,
			opacity = 0.6 * (1 - age / params.print),
		})
	end
	local spread = age / params.ripple
	if step.heard and spread < 1 then
		local side = 8 + spread * 48
		table.insert(all, {
			world = step.at,
			width = side,
			height = side,
			shape = "circle",
			outline = step.colour,
			opacity = 0.6 * (1 - spread),
		})
	end
end

return function(watch: watching.Watch, params: any, state: any): Widget
	local all: Widget, eye = { anchor = "fill" }, watch.eye
	if not eye then
		return all
	end
	for index, member in watch.roster do
		local walker, last = member.entity, state.walkers[index]
		if walker.alive and (not last or vector.magnitude(walker.pos - last) >= params.stride) then
			state.walkers[index] = walker.pos
			if last and not walker:is("silent") then
				tread(eye, walker, walker.pos - last, params, state.steps)
			end
		end
	end
	local fresh = {}
	for _, step: Step in state.steps do
		-- After a rewind, some have yet to be taken.
		if step.time <= world.time and world.time < step.time + params.print then
			table.insert(fresh, step)
			mark(all, eye, step, params)
		end
	end
	state.steps = fresh
	return all
end
