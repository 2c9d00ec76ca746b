--!strict
-- Live until the clock runs out.

local rules = {}

function rules.start(self: Entity)
	self.state.seats = world.seats
	for _, seat in world.seats do
		local def = content.get(seat.character :: string)
		local player = world.spawn(def, { at = world.size / 2, team = def.team or self.params.team })
		seat.entity = player
		if not player:is("player") then
			player:attach("makeshift_player")
		end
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

function rules.any_died(self: Entity, hit: Hit)
	local victim, seats = hit.victim, self.state.seats
	local player = seats[1].entity
	if victim.alive then
		return
	elseif victim.seat and table.find(seats, victim.seat) then
		world.finish("loss")
	elseif victim.def.kind ~= "Prop" and not (player and victim.team == player.team) then
		world.add_metric("kills", 1)
	end
end

return rules
