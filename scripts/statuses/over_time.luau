--!strict
-- Hurts or heals its carrier, for each of its levels. Healing sends the signal "healed", with a Healing.
-- Each beat settles the time since the last, and what is left is settled as it runs out, so the total is rate × time.
-- One that is removed sooner deals nothing for the time since its last beat.
--
-- params: `every`, seconds; `hurts` or `heals`, health a second; `spares`, the health that it never takes.

local numbers = require("../numbers")
local timers = require("../timers")

export type Healing = { by: Entity?, to: Entity, amount: number }

local over_time = {}

local function ticks_left(self: Attachment): number?
	local remaining = self.remaining
	return if remaining then remaining * timers.TICKS_A_SECOND else nil
end

--- Adds the ticks since it last counted to `state.owed`, once for each level that it had meanwhile.
--- `state.since` and `state.ends` are in ticks of its age.
local function count_time(self: Attachment)
	local state, now = self.state, timers.ticks(self.age)
	local ends, left = state.ends, ticks_left(self)
	-- It goes on a whole tick, up to two from the exact end of its time. If they are farther apart, a script has set it.
	if ends and left and math.abs(now + left - ends) < 2 then
		now = if left < 0.5 then ends else math.min(now, ends)
	end
	state.owed = (state.owed or 0) + (now - (state.since or now)) * (state.level or self.level)
	state.since, state.level = now, self.level
end

local function hurt(owner: Entity, amount: number, spares: number)
	if spares <= 0 then
		owner:hurt(amount)
		return
	end
	local before = owner.hp
	local room = before - spares
	if room <= 0 then
		return
	end
	local taken = owner:hurt(math.min(amount, room / owner.damage_taken))
	-- A handler may have raised the hit, as a critical one does. One that has healed the carrier since is left be.
	if numbers.reaches(taken, room) and numbers.reaches(before, owner.hp + taken) then
		owner.hp = spares
	end
end

local function settle(self: Attachment)
	count_time(self)
	local state, params, owner = self.state, self.params, self.owner
	local owed, heals, hurts = state.owed, params.heals or 0, params.hurts or 0
	state.owed = math.min(owed, 0)
	if owed <= 0 or not owner.alive then
		return
	end
	if heals > 0 then
		local amount = owner:heal(heals * owed / timers.TICKS_A_SECOND)
		world.signal("healed", { by = self.giver, to = owner, amount = amount })
	elseif hurts > 0 then
		hurt(owner, hurts * owed / timers.TICKS_A_SECOND, params.spares or 0)
	end
end

function over_time.refreshed(self: Attachment)
	local left = ticks_left(self)
	self.state.ends = if left then timers.ticks(self.age) + left else nil
end

function over_time.start(self: Attachment)
	count_time(self)
	over_time.refreshed(self)
	timers.keep(self, self.params.every, "beat")
end

function over_time.beat(self: Attachment)
	local state, every = self.state, self.params.every
	-- A match that an older release suspended has kept no count.
	state.since = state.since or timers.ticks(self.age - every)
	timers.keep(self, every, "beat")
	settle(self)
end

--- One that is removed before its time lets its carrier off the rest, so that a cure never hurts.
function over_time.stop(self: Attachment)
	if (ticks_left(self) or math.huge) < 0.5 then
		settle(self)
	end
end

over_time.changed = count_time

return over_time
