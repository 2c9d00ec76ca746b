--!strict
-- Runs a list of steps over time, as a boss's phase or a cut scene does. Only plain data is kept between steps, so
-- a sequence survives reloads and rewinds.
--
--     local run = sequence(boss)   -- at the top level, with the script's table of handlers
--     run(self, { { call = "volley", times = 8, wait = 0.1 }, { wait = 2 } }, true)

--- Calls the script's function `call` with `self`, the step and the count so far, and then waits: `times` times over.
export type Step = { call: string?, times: number?, wait: number?, [string]: any }

type Progress = { steps: { Step }, loops: boolean?, index: number, count: number }

--- Returns the function that starts a sequence, in place of any that the script is running.
return function(handlers: any): (self: Thing, steps: { Step }, loops: boolean?) -> ()
	function handlers.continue_sequence(self: Thing, at: Progress)
		local step = at.steps[at.index]
		if not step then
			return
		end
		local following = table.clone(at)
		following.count += 1
		if following.count > (step.times or 1) then
			following.index, following.count = if at.loops then at.index % #at.steps + 1 else at.index + 1, 1
		end
		-- Before the call, which may start another sequence.
		self:after(step.wait or 0, "continue_sequence", following)
		if step.call then
			assert(handlers[step.call], `there is no function "{step.call}" in this script`)(self, step, at.count)
		end
	end

	return function(self: Thing, steps: { Step }, loops: boolean?)
		self:cancel("continue_sequence")
		handlers.continue_sequence(self, { steps = steps, loops = loops, index = 1, count = 1 })
	end
end
