--!strict
-- Each side's goals are a metric such as "goals_blue". It sets "ends" on the match, and "way" on each player.

local rules = {}

local function team_of(side: any): string
	return content.get(side.player).team
end

function rules.start(self: Entity)
	local params, seconds = self.params, world.setting("minutes") * 60
	for _ = 2, #params.sides * #params.spots do
		world.add_seat()
	end
	world.spawn("centre_circle", { at = world.size / 2 })
	self:set("ends", seconds)
	self:after(seconds, "full_time")
	rules.kick_off(self)
end

function rules.kick_off(self: Entity)
	local params, seats, middle = self.params, world.seats, world.size / 2
	for _, side in params.sides do
		for _, spot in params.spots do
			local seat = table.remove(seats, 1) :: Seat
			local player = seat.entity or world.spawn(side.player, { set = { way = side.way } })
			seat.entity, player.pos = player, middle - vec(spot[1], spot[2]) * side.way
			if params.pause > 0 then
				player:attach("waiting", { duration = params.pause })
			end
		end
	end
	self.state.ball = world.spawn("ball", { at = middle })
end

function rules.think(self: Entity)
	local ball: Entity = self.state.ball
	for _, side in self.params.sides do
		if ball.alive and world.tile(ball.pos) == side.goal then
			world.add_metric(`goals_{team_of(side)}`, 1)
			world.show("goal", { at = ball.pos })
			ball:remove()
			self:after(self.params.pause, "kick_off")
		end
	end
end

function rules.full_time(self: Entity)
	local home, away = team_of(self.params.sides[1]), team_of(self.params.sides[2])
	local lead = world.metric(`goals_{home}`) - world.metric(`goals_{away}`)
	if lead > 0 then
		world.save("wins", (world.saved("wins") or 0) + 1)
	end
	world.show("whistle")
	world.finish(if lead > 0 then home elseif lead < 0 then away else "draw")
end

return rules
