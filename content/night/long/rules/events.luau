--!strict
-- Stages each `Event` at its minute: elites, swarms, closing rings and bosses.

local run = require("../run")
local vectors = require("@scripts/vectors")

local events = {}

local function raise(event: Def, at: vector?): Entity?
	local enemy: Entity? = world.match:send("raise", { id = event.enemy, at = at })
	if enemy and event.status then
		enemy:attach(event.status)
	end
	return enemy
end

local formations: { [string]: (event: Def, params: any) -> () } = {}

function formations.edge(event: Def)
	for _ = 1, event.count do
		raise(event)
	end
end

function formations.ring(event: Def, params: any)
	for index = 1, event.count do
		raise(event, run.hero().pos + vectors.heading(2 * math.pi * index / event.count) * params.ring)
	end
end

-- A cloud that flies straight through where the hero is now.
function formations.swarm(event: Def, params: any)
	local from = run.offstage(params.swarm_width)
	local way = vectors.unit(run.hero().pos - from)
	for _ = 1, event.count do
		local enemy = raise(event, from + random.spawns.direction() * random.spawns.number(params.swarm_width))
		if enemy then
			enemy.chase, enemy.heading = nil, way
		end
	end
end

local function schedule(self: Entity, event: Def, minutes: number)
	self:after(minutes * 60 / run.span().pace, "stage", event.id)
end

function events.start(self: Entity)
	for _, event in content.list({ kind = "Event" }) do
		schedule(self, event, event.minute)
	end
end

function events.stage(self: Entity, id: string)
	local event = content.get(id)
	formations[event.formation](event, self.params)
	if event.name then
		run.announce(id)
	end
	schedule(self, event, event.again)
end

return events
