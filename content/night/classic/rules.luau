--!strict
-- Live until the clock runs out.

local rules = {}

function rules.start(self: Entity)
	for _, seat in world.seats do
		seat.entity = world.spawn(seat.character :: string, { at = world.size / 2 })
	end
	world.set_metric("kills", 0)
	self:every(1, "check_clock")
end

-- Timers run after a tick's deaths, so dying as the clock runs out is a loss.
function rules.check_clock(self: Entity)
	if world.time >= self.params.seconds then
		world.finish("win")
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
