--!strict
-- Starts the run, keeps its score, and ends it when the hero dies.

local rules = {}

function rules.start(self: Entity)
	local start = world.objects({ name = "start" })[1]
	assert(start, "the map needs an object with the name `start`")
	for _, seat in world.seats do
		seat.entity = world.spawn(seat.character or "hero", { at = start.pos, facing = vec(0, 1) })
	end
	self:set("arrived", world.time)
end

function rules.map_changed(self: Entity)
	self:set("arrived", world.time)
	world.show("descend")
end

function rules.any_died(_self: Entity, hit: Hit)
	if hit.victim:is("player") then
		world.finish("loss")
	else
		world.add_metric("kills", 1)
	end
end

return rules
