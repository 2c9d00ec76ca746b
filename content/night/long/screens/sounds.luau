--!strict
-- What is heard and not seen: the stage's music or a boss's, a horn for news, and gems that rise in pitch.

local sounds = {}

local function music(boss_music: string): string?
	for _, boss in content.list({ tag = "long_boss" }) do
		if world.count(boss) > 0 then
			return boss_music
		end
	end
	local stage = world.match:attachment("long_stage")
	return stage and stage.params.music
end

function sounds.draw(self: Screen): Widget?
	local params, state, match = self.params, self.state, world.match
	local tune = music(params.boss_music)
	if world.outcome then
		app.stop_music()
	elseif tune then
		app.sound(tune)
	end

	local xp, news = match:get("xp"), match:get("news")
	if xp > (state.xp or xp) then
		local streak = app.time - (state.chimed or 0) < params.pause
		state.pitch, state.chimed =
			if streak then math.min((state.pitch or 1) + params.step, params.top) else 1, app.time
		app.sound("soul_sound", { pitch = state.pitch })
	end
	if news and news.at ~= state.news then
		state.news = news.at
		app.sound(if content.get(news.id).kind == "Event" then "horn_sound" else "blessing_sound")
	end
	state.xp = xp
	return nil
end

return sounds
