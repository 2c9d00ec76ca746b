--!strict
-- The steady stream of enemies: any with the tag "long_enemy", by its `weight`, between `arrives` and `leaves`.
-- Other scripts bring more with `world.match:send("raise", { id = …, at = … })`, to have them as strong as the hour.

local lists = require("@scripts/lists")
local run = require("../run")
local vectors = require("@scripts/vectors")

local horde = {}

local function weight(def: Def, minute: number, favours: { [string]: number }): number
	if minute < content.stat(def, "arrives") or minute >= content.stat(def, "leaves") then
		return 0
	end
	local favoured = content.stat(def, "weight")
	for _, tag in def.tags do
		favoured *= favours[tag] or 1
	end
	return favoured
end

-- Worked out now and then, and not for each of thousands of enemies.
local function take_stock(self: Entity)
	local params, state, minute = self.params, self.state, run.minute()
	local stage = content.get(world.map)
	local favours = stage.params and stage.params.favours or {}
	state.hp = run.curve(params.hp, minute) * run.hero().foe_hp
	state.damage = run.curve(params.damage, minute)
	state.pool, state.weights, state.stragglers = {}, {}, {}
	for _, def in content.list({ tag = "long_enemy" }) do
		table.insert(state.pool, def.id)
		table.insert(state.weights, weight(def, minute, favours))
		if not table.find(def.tags, "pursuer") then
			table.insert(state.stragglers, def.id)
		end
	end
end

function horde.start(self: Entity)
	self.state.owed = self.params.opening
	take_stock(self)
	self:every(self.params.every, "bring")
	self:every(self.params.stray_every, "round_up")
end

--- With no `id` it is drawn from the pool, and with no `at` it comes from just out of sight.
function horde.raise(self: Entity, order: { id: string?, at: vector? }): Entity?
	local state = self.state
	local id = order.id or state.pool[lists.weighted(state.weights, random.spawns) or 0]
	if not id then
		return nil
	end
	local stats = { hp = content.stat(id, "hp") * state.hp, damage = content.stat(id, "damage") * state.damage }
	state.alive = (state.alive or 0) + 1
	local team = if content.get(id).team then nil else self.params.team
	return world.spawn(id, { at = order.at or run.offstage(self.params.margin), team = team, stats = stats })
end

function horde.bring(self: Entity)
	local params, state = self.params, self.state
	state.owed += run.curve(params.spawns, run.minute()) * run.hero().foe_count * params.every
	for _ = 1, math.min(state.owed, params.most - (state.alive or 0)) do
		horde.raise(self, {})
	end
	state.owed %= 1
end

-- Those left far behind are brought back, so that running away sheds nobody.
function horde.round_up(self: Entity)
	local hero = run.hero()
	local all = world.find({ of = hero, tag = "pursuer" })
	for index = #all, 1, -1 do
		if vectors.distance(all[index].pos, hero.pos) < self.params.stray then
			break
		end
		all[index].pos = run.offstage(self.params.margin)
	end
	take_stock(self)
	local alive = #all
	for _, id in self.state.stragglers do
		alive += world.count(id)
	end
	self.state.alive = alive
	world.set_metric("horde", math.max(world.metric("horde"), alive))
end

return horde
