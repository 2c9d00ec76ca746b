--!strict
-- Small sounds that go with the HUD: an ability that is ready again, work on an objective, and the last seconds.

local time_left = require("../../rules/time_left")
local watching = require("./watching")

return function(watch: watching.Watch, params: any, state: any)
	local second, eye = math.ceil(time_left()), watch.eye
	if second ~= state.second and second <= params.ticks then
		app.sound("tick_sound")
	end
	state.second = second
	if not eye or watch.dead or world.outcome then
		return
	end

	local cooling = 0
	for _, ability in eye:attachments("ability") do
		cooling += if ability.cooling > 0 and ability.cooldown >= params.slow then 1 else 0
	end
	if cooling < (state.cooling or 0) then
		app.sound("ready_sound")
	end
	state.cooling = cooling

	local objective = world.nearest({ of = eye, tag = "objective", radius = params.earshot })
	local worked = objective and objective:get("worked")
	if objective and worked ~= state.worked and worked and world.time - worked < 0.2 then
		app.sound("work_sound", { pitch = 1 + (objective:get("progress") or 0) })
	end
	state.worked = worked
end
