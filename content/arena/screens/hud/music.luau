--!strict
-- Picks the music: the last man's, the chase's, or the quiet between.

local watching = require("./watching")

return function(watch: watching.Watch, params: any, state: any)
	local eye = watch.eye
	if not eye or world.outcome then
		return
	end
	for _, foe in watch.foes do
		local hidden = foe:is("disguised") or eye:is("disguised")
		if foe.seat and not hidden and vector.magnitude(foe.pos - eye.pos) < params.range and eye:sees(foe) then
			state.calm = world.time + params.linger
		end
	end
	local piece = if world.match:get("last_man")
		then "last_man_music"
		elseif world.time < (state.calm or 0) then "chase_music"
		else "hunt_music"
	if piece ~= state.piece then
		state.piece = piece
		app.sound(piece)
	end
end
