--!strict
-- Plays for `gloaming sim` and the tests: fights what it sees, breaks the guards, and takes the stairs.

local bot = {}

local function nearest_unwarded(query: Query): Entity?
	for _, entity in world.find(query) do
		if not entity:attachment("warded") then
			return entity
		end
	end
	return nil
end

function bot.think(self: Seat)
	local hero, params = self.entity, self.params
	if not (hero and hero.alive) then
		return
	end
	local foe = nearest_unwarded({ side = "foes", radius = params.reach, seen = true })
	if foe and world.ray(hero.pos, foe.pos) then
		foe = nil
	end
	self:hold("fire", foe ~= nil)
	self.aim = if foe then foe.pos + random.direction() * params.sloppiness else nil

	-- Walking outranks a destination. It backs off from bodies, and steps aside from shots.
	local shot = world.nearest({ layer = "shot", side = "foes", radius = params.caution })
	local aside = if shot then vec(-shot.facing.y, shot.facing.x) else vector.zero
	if shot and vector.dot(aside, hero.pos - shot.pos) < 0 then
		aside = -aside
	end
	local away = if foe then world.pressure({ side = "foes", radius = params.caution }) else vector.zero
	local wish = away + aside
	self.movement = if wish == vector.zero then wish else vector.normalize(wish)
	self:hold("dodge", shot ~= nil and vector.magnitude(shot.pos - hero.pos) < params.panic)

	local goal = world.nearest({ layer = "pickup", radius = params.greed, seen = true })
		or nearest_unwarded({ tag = "goal" })
		or world.nearest({ layer = "shot", id = "stairs" })
	self.destination = if goal and not foe then goal.pos else nil
end

return bot
