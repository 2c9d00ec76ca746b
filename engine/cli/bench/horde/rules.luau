--!strict
-- A horde marches at a player who circles the square. Shots criss-cross it, and the slain come back at an edge.

local rules = {}

local function anywhere(): vector
	return vec(random.number(), random.number()) * world.size
end

function rules.start(self: Entity)
	local centre = world.spawn("centre", { at = world.size / 2 })
	world.spawn("player", { owner = centre, stats = { range = world.size.x / 4 } })
	for _ = 1, self.params.enemies // self.params.enemies_per_shot do
		world.spawn("shot", { at = anywhere(), facing = random.direction() })
	end
	rules.muster(self, 0)
end

-- A call's budget doesn't stretch to the biggest hordes, so they come over the first few ticks.
function rules.muster(self: Entity, first: number)
	local last = math.min(first + self.params.batch, self.params.enemies)
	for index = first, last - 1 do
		local enemy = world.spawn("enemy", { at = anywhere() })
		enemy.hp = 1 + index % enemy.max_hp
	end
	if last < self.params.enemies then
		self:after(0, "muster", last)
	end
end

function rules.any_died(_self: Entity, hit: Hit)
	local edge, along = math.modf(random.number(4))
	local across = edge % 2
	hit.victim.pos = world.size * if edge < 2 then vec(along, across) else vec(across, along)
	hit.victim.hp = hit.victim.max_hp
	world.add("kills", 1)
end

return rules
