--!strict
-- Runs the sequence that it is sent. Each of its steps sends a signal.

local sequence = require("@scripts/sequence")

local performer = {}
local run = sequence(performer)

function performer.perform(self: Entity, order: { steps: { sequence.Step }, loops: boolean? })
	run(self, order.steps, order.loops)
end

function performer.say(_self: Entity, step: sequence.Step, count: number)
	world.signal(step.word or "step", count)
end

function performer.switch(self: Entity, step: sequence.Step)
	run(self, step.to)
end

function performer.leave(self: Entity)
	self:remove()
end

return performer
