--!strict
-- What is heard and not seen: the stage's music or a boss's, a horn for news, and gems that rise in pitch.

local run = require("../../run")

local sounds = {}

local function play_music(self: Screen)
	local stage = content.get(world.map)
	local tune = if #run.all("long_boss") > 0 then self.params.boss_music else stage.params and stage.params.music
	if world.outcome and not self.state.ended then
		app.stop_music()
	elseif tune and not world.outcome then
		app.sound(tune)
	end
	self.state.ended = world.outcome ~= nil
end

local function chime(self: Screen)
	local params, state, xp = self.params, self.state, world.match:get("xp")
	if xp > (state.xp or xp) then
		local in_streak = app.time - (state.chimed or 0) < params.pause
		state.pitch = if in_streak then math.min((state.pitch or 1) + params.step, params.top) else 1
		state.chimed = app.time
		app.sound("soul_sound", { pitch = state.pitch })
	end
	state.xp = xp
end

function sounds.draw(self: Screen): Widget?
	play_music(self)
	chime(self)
	local news = world.match:get("news")
	if news and news.at ~= self.state.news then
		self.state.news = news.at
		app.sound(if content.get(news.id).kind == "Event" then "horn_sound" else "blessing_sound")
	end
	return nil
end

return sounds
