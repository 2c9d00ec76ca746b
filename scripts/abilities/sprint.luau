--!strict
-- Runs while its action is held, for as long as its carrier's stamina lasts. The pack declares the carrier's stats:
-- `sprint_speed`, `stamina`, and by the second `stamina_drain` and `stamina_recovery`.
--
-- It sets on the carrier "stamina", what is left, and "sprinting".
--
-- params: `exhausted`, the id of the Status given on running out, under which there is no sprint or recovery;
-- `every`, the seconds between updates.

local numbers = require("../numbers")
local timers = require("../timers")

type Runner = Entity & { sprint_speed: number, stamina: number, stamina_drain: number, stamina_recovery: number }

local sprint = {}

--- Settles the time since the last update, and returns the stamina that is left.
local function settle(self: Attachment): number
	local state, exhausted, owner = self.state, self.params.exhausted, self.owner :: Runner
	local seconds, at, left = world.time - state.since, owner.pos, owner:get("stamina")
	if state.running and at ~= state.at then
		local full, cost = owner.stamina, owner.stamina_drain * seconds
		-- Measured against the whole bar, since that is what the rounding is a share of.
		left = if numbers.reaches(full - left + cost, full) then 0 else left - cost
		if left == 0 and exhausted then
			owner:attach(exhausted)
		end
	elseif not state.exhaustion then
		left += owner.stamina_recovery * seconds
	end
	left = math.min(left, owner.stamina)
	local exhaustion = if exhausted then owner:attachment(exhausted) else nil
	state.exhaustion = if exhaustion and timers.ticks(exhaustion.remaining or 1) > 0 then exhaustion else nil
	state.since, state.at = world.time, at
	owner:set("stamina", left)
	return left
end

local function set_pace(self: Attachment, running: boolean)
	local state, owner = self.state, self.owner :: Runner
	local times = if running then owner.sprint_speed / math.max(content.stat(owner.id, "speed"), 1) else nil
	if running ~= state.running or times ~= state.times then
		state.running, state.times = running, times
		owner:set("sprinting", running)
		self:modify("speed", if times then { times = times } else nil)
	end
end

--- At rest with a full bar, no timer runs.
local function set_timers(self: Attachment, left: number)
	local state, every, owner = self.state, self.params.every, self.owner :: Runner
	local beating = state.held or left < owner.stamina
	if beating ~= state.beating or every ~= state.every then
		state.beating, state.every = beating, every
		self:cancel("update")
		if beating then
			self:every(every, "update")
		end
	end
	-- Running out and getting over it do not wait for the next update.
	local turn = if state.running then left / owner.stamina_drain else state.exhaustion and state.exhaustion.remaining
	if turn and turn < every then
		self:cancel("review")
		self:after(turn, "review")
	end
end

function sprint.update(self: Attachment)
	local left = settle(self)
	set_pace(self, self.state.held and left > 0 and not self.state.exhaustion)
	set_timers(self, left)
end

sprint.review = sprint.update

function sprint.start(self: Attachment)
	local state, owner = self.state, self.owner :: Runner
	state.held, state.since = false, world.time
	owner:set("stamina", owner.stamina)
	sprint.update(self)
	-- What is attached after it may add to `stamina`.
	self:after(0, "top_up", owner.stamina)
end

function sprint.stop(self: Attachment)
	self.owner:set("sprinting", false)
end

function sprint.top_up(self: Attachment, was: number)
	sprint.regain(self, math.max((self.owner :: Runner).stamina - was, 0))
end

function sprint.press(self: Attachment)
	self.state.held = true
	sprint.update(self)
end

function sprint.release(self: Attachment)
	self.state.held = false
	sprint.update(self)
end

--- For `send`: gives back some stamina, or with an amount below 0 takes some.
function sprint.regain(self: Attachment, amount: number)
	local state, owner = self.state, self.owner :: Runner
	local left = if state.beating then settle(self) else owner:get("stamina")
	owner:set("stamina", math.clamp(left + amount, 0, owner.stamina))
	if amount < 0 then
		state.since = world.time
		sprint.update(self)
	end
end

-- Running is not a cast, and must not look like one to whatever counts casts. Cooling spares it a call on every tick.
function sprint.before_cast(self: Attachment): boolean
	self.cooling = self.cooldown
	return false
end

return sprint
