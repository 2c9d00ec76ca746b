--!strict
-- The script of every `Waves` that names no other: each wave brings its groups in from outside the map's edges.

type Group = { tag: string, first: number, period: number, count: number, more: number }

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
	return if times >= 0 and times % 1 == 0 then math.floor(group.count + group.more * times) else 0
end

function waves.start(self: Attachment)
	waves.bring(self, 1)
end

function waves.bring(self: Attachment, wave: number)
	local def = self.def
	if wave > def.waves then
		return
	end
	for _, group: Group in def.groups do
		local pool = content.list({ tag = group.tag })
		for _ = 1, if #pool > 0 then head_count(group, wave) else 0 do
			world.spawn(random.spawns.pick(pool), { at = outside(def.margin) })
		end
	end
	world.set_metric("wave", wave)
	world.signal("wave", wave)
	self:after(def.every, "bring", wave + 1)
end

return waves
