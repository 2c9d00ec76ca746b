--!strict
-- The clock, which ./time_left reads. Any script can move it with `world.match:send("shift_clock", seconds)`.
--
-- It sets on the match "ends", the `world.time` at which it runs out, and "jump": `by` how much it last jumped, and
-- `when`.

local time_left = require("./time_left")

local clock = {}

local function set(self: Entity, seconds: number)
	local ends = math.max(world.time, self:get("starts")) + seconds
	self:set("ends", ends)
	self:cancel("run_out")
	self:after(math.max(ends - world.time, 0), "run_out")
end

function clock.start(self: Entity)
	set(self, self.params.start)
end

function clock.shift_clock(self: Entity, seconds: number)
	set(self, time_left() + seconds)
	self:set("jump", { by = seconds, when = world.time })
end

function clock.signal(self: Entity, name: string, event: { at: vector })
	local params = self.params
	if name == "objective" then
		clock.shift_clock(self, params.objective)
		world.show("time_taken", { at = event.at, text = params.objective })
	elseif name == "kill" and not self:get("last_man") then
		clock.shift_clock(self, params.kill)
		world.show("time_added", { at = event.at, text = params.kill })
	elseif name == "last_man" then
		clock.shift_clock(self, params.last_man - time_left())
	end
end

function clock.run_out(self: Entity)
	self:send("time_up")
end

return clock
