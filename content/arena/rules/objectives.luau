--!strict
-- Keeps objectives standing. Each is drawn from the definitions with the params' `tag`.

local places = require("./places")

local objectives = {}

function objectives.raise(self: Entity)
	local params, taken = self.params, {}
	for _, objective in world.find({ tag = params.tag }) do
		table.insert(taken, objective.pos)
	end
	local def = random.spawns.pick(content.list({ tag = params.tag }))
	if def then
		world.spawn(def, { at = places.away_from(taken, params.tries) })
	end
end

function objectives.start(self: Entity)
	for _ = 1, self.params.count do
		objectives.raise(self)
	end
end

function objectives.signal(self: Entity, name: string)
	if name == "objective" then
		self:after(self.params.delay, "raise")
	end
end

return objectives
