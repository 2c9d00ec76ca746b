--!strict
-- The script of every `Waves` that names no other: each wave brings its groups in from outside the map's edges.

local numbers = require("./numbers")
local timers = require("./timers")

type Group = { tag: string, first: number, period: number, count: number, more: number }

local ENTITY_KINDS = { "Character", "Enemy", "Prop", "Shot", "Zone", "Pickup" }

local waves = {}

local function outside(margin: number): vector
	local size, side, along = world.size, random.spawns.integer(1, 4), random.spawns.number()
	if side <= 2 then
		return vec(along * size.x, if side == 1 then -margin else size.y + margin)
	end
	return vec(if side == 3 then -margin else size.x + margin, along * size.y)
end

local function head_count(group: Group, wave: number): number
	local times = (wave - group.first) / group.period
	return if times >= 0 and times % 1 == 0 then numbers.whole(group.count + group.more * times) else 0
end

local function pool_of(group: Group): { Def }
	local pool = {}
	for _, def in content.list({ tag = group.tag }) do
		if table.find(ENTITY_KINDS, def.kind) then
			table.insert(pool, def)
		end
	end
	return pool
end

local function spawn_wave(def: Def, wave: number)
	for _, group: Group in def.groups do
		local pool = pool_of(group)
		for _ = 1, if #pool > 0 then head_count(group, wave) else 0 do
			world.spawn(random.spawns.pick(pool), { at = outside(def.margin) })
		end
	end
	world.set_metric("wave", wave)
	world.signal("wave", wave)
end

function waves.start(self: Attachment)
	waves.bring(self, 1)
end

-- `state.due` is the exact time of this wave, which may lie between two ticks.
function waves.bring(self: Attachment, first: number)
	local def, state = self.def, self.state
	local due = state.due or world.time
	for wave = first, def.waves do
		spawn_wave(def, wave)
		due += def.every
		state.due = due
		if not self.alive or timers.at(self, due, "bring", wave + 1) then
			return
		end
	end
end

return waves
