--!strict
-- Runs while its action is held, for as long as its carrier's stamina lasts. The pack declares the carrier's stats:
-- `sprint_speed`, `stamina`, and by the second `stamina_drain` and `stamina_recovery`.
--
-- It sets on the carrier "stamina", what is left, and "sprinting".
--
-- params: `exhausted`, the id of the Status given on running out, under which there is no sprint or recovery;
-- `every`, the seconds between updates.

type Runner = Entity & { sprint_speed: number, stamina: number, stamina_drain: number, stamina_recovery: number }

local sprint = {}

-- Settles the time since the last update, and then sets the pace. At rest with a full bar, nothing runs.
function sprint.update(self: Attachment)
	local state, params, owner = self.state, self.params, self.owner :: Runner
	local now, at, full, left = world.time, owner.pos, owner.stamina, owner:get("stamina")
	if state.running and at ~= state.at then
		left = math.max(left - owner.stamina_drain * (now - state.since), 0)
		if left == 0 then
			state.exhaustion = owner:attach(params.exhausted)
		end
	elseif not state.exhaustion then
		left = math.min(left + owner.stamina_recovery * (now - state.since), full)
	end
	if state.exhaustion and not state.exhaustion.alive then
		state.exhaustion = nil
	end
	state.since, state.at = now, at
	owner:set("stamina", left)

	local running = state.held and not state.exhaustion
	if running ~= state.running then
		state.running = running
		owner:set("sprinting", running)
		local times = owner.sprint_speed / math.max(content.stat(owner.id, "speed"), 1)
		self:modify("speed", if running then { times = times } else nil)
	end
	local beating = state.held or left < full
	if beating ~= state.beating then
		state.beating = beating
		if beating then
			self:every(params.every, "update")
		else
			self:cancel("update")
		end
	end
end

function sprint.start(self: Attachment)
	local state, owner = self.state, self.owner :: Runner
	state.held, state.since = false, world.time
	owner:set("stamina", owner.stamina)
	sprint.update(self)
	-- What is attached after it may add to `stamina`.
	self:after(0, "top_up", owner.stamina)
end

function sprint.top_up(self: Attachment, was: number)
	sprint.regain(self, (self.owner :: Runner).stamina - was)
end

function sprint.press(self: Attachment)
	self.state.held = true
	sprint.update(self)
end

function sprint.release(self: Attachment)
	self.state.held = false
	sprint.update(self)
end

--- For `send`: gives back some stamina.
function sprint.regain(self: Attachment, amount: number)
	local owner = self.owner :: Runner
	owner:set("stamina", math.min(owner:get("stamina") + amount, owner.stamina))
end

-- Running is not a cast, and must not look like one to whatever counts casts. Cooling spares it a call on every tick.
function sprint.before_cast(self: Attachment): boolean
	self.cooling = self.cooldown
	return false
end

return sprint
