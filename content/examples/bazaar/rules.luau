--!strict
-- It sets "ends" on the match, for the HUD, and sends the signal "interval" between waves.

local rules = {}

function rules.start(self: Entity)
	local seat = world.seats[1]
	seat.entity = world.spawn(seat.character :: string, { at = world.size / 2 })
	rules.begin_wave(self)
end

function rules.begin_wave(self: Entity)
	local params = self.params
	world.add_metric("wave", 1)
	-- Night Survivors' results screen shows a level.
	world.set_metric("level", world.metric("wave"))
	local count = params.count + params.more * world.metric("wave")
	self:set("ends", world.time + params.seconds)
	self:every(params.seconds / count, "bring")
	self:after(params.seconds, "end_wave")
end

function rules.bring(self: Entity)
	local tags = {}
	for tag, first in self.params.from do
		if world.metric("wave") >= first then
			table.insert(tags, tag)
		end
	end
	local enemy = random.spawns.pick(content.list({ tag = random.spawns.pick(tags) }))
	world.spawn(enemy, { at = world.size / 2 + random.spawns.direction() * vector.magnitude(world.size / 2) })
end

function rules.end_wave(self: Entity)
	self:cancel("bring")
	for _, enemy in world.find({ of = world.seats[1], side = "foes" }) do
		enemy:remove()
	end
	if world.metric("wave") == self.params.waves then
		world.finish("win")
	else
		world.signal("interval")
		rules.begin_wave(self)
	end
end

function rules.any_died(_self: Entity, hit: Hit)
	if hit.victim.seat then
		world.finish("loss")
	else
		world.add_metric("kills", 1)
	end
end

return rules
