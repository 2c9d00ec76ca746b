--!strict

local sequence = require("@scripts/sequence")
local vectors = require("@scripts/vectors")

local weaver = {}
local run = sequence(weaver)

local function enter(self: Entity, phase: number)
	self.state.phase = phase
	run(self, self.params.phases[phase].steps, true)
end

function weaver.start(self: Entity)
	enter(self, 1)
end

function weaver.damaged(self: Entity)
	local following = self.params.phases[self.state.phase + 1]
	if following and self.hp < self.max_hp * following.under then
		world.show("enraged", { at = self.pos })
		enter(self, self.state.phase + 1)
	end
end

function weaver.warn(self: Entity)
	world.show("warning", { at = self.pos })
end

function weaver.spiral(self: Entity, step: sequence.Step, volley: number)
	for arm = 1, step.arms do
		self:spawn("thread", { facing = vectors.heading(math.rad(step.turn * volley + 360 * arm / step.arms)) })
	end
end

return weaver
