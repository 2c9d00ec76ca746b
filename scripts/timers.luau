--!strict
-- Timers that keep their rate through reloads, and through waits that are not a whole number of ticks.

local TICKS_A_SECOND = 60

local timers = { TICKS_A_SECOND = TICKS_A_SECOND }

--- The whole ticks nearest to `seconds`.
function timers.ticks(seconds: number): number
	return math.round(seconds * TICKS_A_SECOND)
end

--- Has the script's function `name` called every `seconds`. Call this from that function too, and the timer follows
--- an edit of the interval. It keeps the interval in `state.every`, so it serves one timer in a script.
function timers.keep(self: Thing, seconds: number, name: string)
	local state = self.state
	if state.every == nil or state.every ~= seconds then
		state.every = seconds
		self:cancel(name)
		self:every(seconds, name)
	end
end

--- Calls `name` on the tick that is nearest to the `world.time` given, and returns true. If that tick has come, it
--- returns false and leaves the work to the caller. Add each wait to the last such time, and no rounding builds up.
function timers.at(self: Thing, time: number, name: string, data: Data): boolean
	local ticks = timers.ticks(time) - world.tick
	if ticks > 0 then
		self:after(ticks / TICKS_A_SECOND, name, data)
	end
	return ticks > 0
end

return timers
