--!strict
-- A survivor's heart beats faster and louder as a Killer nears, and is seen to, for those who play without sound.

local watching = require("./watching")

local FADE = 0.35

--- From 0, with no Killer in range, to 1. One who is disguised or silent raises no fear.
local function fear(watch: watching.Watch, eye: Entity, range: number): number
	local most = 0
	for _, foe in watch.foes do
		if foe:is("killer") and not foe:is("disguised") and not foe:is("silent") then
			most = math.max(most, 1 - vector.magnitude(foe.pos - eye.pos) / range)
		end
	end
	return most
end

return function(watch: watching.Watch, params: any, state: any): Widget?
	local eye = watch.eye
	local near = if eye and not world.outcome then fear(watch, eye, params.range) else 0
	if near == 0 then
		return nil
	end
	local since = math.abs(world.time - (state.beat or -math.huge))
	if since >= math.lerp(params.slow, params.fast, near) then
		state.beat, since = world.time, 0
		app.sound("heartbeat_sound", { volume = 0.25 + near * 0.75 })
	end
	local throb = math.max(1 - since / FADE, 0)
	return {
		anchor = "fill",
		vignette = string.format("#8b0000%02x", near * (1 + throb * app.settings.flashes) * 80),
		{
			anchor = "top_left",
			x = 20,
			y = 100,
			width = 56,
			height = 56,
			sprite = "heart_icon",
			scale = 0.6 + near * 0.4 + throb * 0.3,
			opacity = 0.5 + near / 2,
		},
	}
end
