--!strict
-- Notices who is running from a Killer. It sets "chased" on them, and adds the seconds to the metric "fled".

local chases = {}

function chases.start(self: Entity)
	self.state.running = {}
	world.set_metric("fled", 0)
	self:every(self.params.every, "look")
end

function chases.look(self: Entity)
	local params, running = self.params, {}
	for _, killer in world.find({ tag = "killer" }) do
		for _, prey in world.find({ of = killer, side = "foes", radius = params.range, seen = true }) do
			if prey:get("sprinting") then
				table.insert(running, prey)
			end
		end
	end
	for _, prey in self.state.running do
		prey:set("chased", nil)
	end
	for _, prey in running do
		prey:set("chased", true)
	end
	self.state.running = running
	world.add_metric("fled", #running * params.every)
end

return chases
