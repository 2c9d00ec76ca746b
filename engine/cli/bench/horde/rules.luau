--!strict
-- A horde marches at a player who circles the square. Shots criss-cross it, and the slain come back at an edge.

local rules = {}

-- The peers' own generator. How tightly the horde packs depends on where it starts, so all start alike.
local function draw(state: { seed: number }): number
	state.seed = state.seed * 48271 % 2147483647
	return state.seed / 2147483647
end

local function anywhere(state: { seed: number }): vector
	return vec(draw(state), draw(state)) * world.size
end

function rules.start(self: Entity)
	self.state.seed = self.params.seed
	local centre = world.spawn("centre", { at = world.size / 2 })
	world.spawn("player", { owner = centre, stats = { range = world.size.x / 4 } })
	rules.muster(self, 0)
end

-- One call's budget doesn't stretch to the biggest hordes, so they come over the first few ticks.
function rules.muster(self: Entity, first: number)
	local params, state = self.params, self.state
	local last = math.min(first + params.batch, params.enemies)
	for index = first, last - 1 do
		local enemy = world.spawn("enemy", { at = anywhere(state) })
		enemy.hp = 1 + index % enemy.max_hp
	end
	if last < params.enemies then
		self:after(0, "muster", last)
		return
	end
	for _ = 1, params.enemies // params.enemies_per_shot do
		local at, angle = anywhere(state), draw(state) * 2 * math.pi
		world.spawn("shot", { at = at, facing = vec(math.cos(angle), math.sin(angle)) })
	end
end

function rules.any_died(self: Entity, hit: Hit)
	local victim = hit.victim
	local edge, along = math.modf(4 * draw(self.state))
	local across = edge % 2
	victim.pos = world.size * if edge < 2 then vec(along, across) else vec(across, along)
	victim.hp = victim.max_hp
	world.add_metric("kills", 1)
end

return rules
