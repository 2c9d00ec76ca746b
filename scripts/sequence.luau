--!strict
-- Runs a list of steps over time, as a boss's phase or a cut scene does. Only plain data is kept between steps, so
-- a sequence survives reloads and rewinds.
--
--     local run = sequence(boss)   -- at the top level, with the script's table of handlers
--     run(self, { { call = "volley", times = 8, wait = 0.1 }, { wait = 2 } }, true)

local numbers = require("./numbers")
local timers = require("./timers")

--- Calls the script's function `call` with `self`, the step and the count so far, and then waits: `times` times over.
--- With no `wait`, what follows comes on the next tick.
export type Step = { call: string?, times: number?, wait: number?, [string]: any }

--- `due` is the exact `world.time` of this step, which may lie between two ticks.
type Progress = { steps: { Step }, loops: boolean?, index: number, count: number, due: number? }

local function times_of(step: Step): number
	return numbers.whole(step.times or 1)
end

--- How long one turn of `step` takes.
local function seconds_of(step: Step): number
	if times_of(step) <= 0 then
		return 0
	end
	return if step.wait and step.wait > 0 then step.wait else 1 / timers.TICKS_A_SECOND
end

local function takes_time(steps: { Step }): boolean
	for _, step in steps do
		if times_of(step) > 0 then
			return true
		end
	end
	return false
end

--- What comes after `at`, and when.
local function advance(at: Progress): (Progress, number)
	local step, following = at.steps[at.index], table.clone(at)
	local due = (at.due or world.time) + seconds_of(step)
	following.count += 1
	if following.count > times_of(step) then
		following.index, following.count = at.index + 1, 1
	end
	if at.loops and following.index > #at.steps then
		following.index = 1
		due += if takes_time(at.steps) then 0 else 1 / timers.TICKS_A_SECOND
	end
	following.due = due
	return following, due
end

--- Returns the function that starts a sequence, in place of any that the script is running. It counts those that it
--- has started in `state.sequences`.
return function(handlers: any): (self: Thing, steps: { Step }, loops: boolean?) -> ()
	function handlers.continue_sequence(self: Thing, at: Progress)
		local running = self.state.sequences
		while at.steps[at.index] do
			local step = at.steps[at.index]
			local following, due = advance(at)
			-- Before the call, which may start another sequence.
			local waits = timers.at(self, due, "continue_sequence", following)
			if step.call and times_of(step) > 0 then
				assert(handlers[step.call], `there is no function "{step.call}" in this script`)(self, step, at.count)
			end
			-- One that has gone has no state.
			if waits or self.state.sequences ~= running then
				return
			end
			at = following
		end
	end

	return function(self: Thing, steps: { Step }, loops: boolean?)
		self.state.sequences = (self.state.sequences or 0) + 1
		self:cancel("continue_sequence")
		handlers.continue_sequence(self, { steps = steps, loops = loops, index = 1, count = 1 })
	end
end
