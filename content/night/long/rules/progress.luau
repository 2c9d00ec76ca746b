--!strict
-- Brings its seat's profile into a run, and adds the run to it as it goes, so that one never continued still counts.
-- The match has "locks" set on it, and "unlocked": the ids of the unlocks that this run has earned.

local profile = require("../profile")
local run = require("../run")

local progress = {}

function progress.start(self: Entity)
	local seat = run.seat()
	local saved = profile.of(seat)
	local ranks, locks = profile.ranks(saved), {}
	for _, boon in content.list({ tag = "long_boon" }) do
		if (ranks[boon.id] or 0) > 0 then
			run.hero():attach(boon, { level = ranks[boon.id] })
		end
	end
	-- The last write comes when the hero has fallen, and left its seat.
	self.state.seat = seat
	self.state.written, self.state.earned = {}, {}
	if not (seat.bot and self.params.bots_have_all) then
		for id in profile.locks(profile.records(saved)) do
			locks[id] = true
		end
	end
	self:set("locks", locks)
	self:every(self.params.every, "write")
end

-- Adds what a metric has gained since it was last written.
local function note(self: Entity, records: profile.Records, metric: string)
	local value, written: profile.Figures = world.metric(metric), self.state.written
	records.best[metric] = math.max(records.best[metric] or 0, value)
	records.total[metric] = (records.total[metric] or 0) + value - (written[metric] or 0)
	written[metric] = value
end

-- The records are read afresh each time, because they can change while the run is suspended.
function progress.write(self: Entity)
	local seat: Seat, earned: { [string]: boolean } = self.state.seat, self.state.earned
	local before = profile.records(profile.of(seat))
	local now = { best = table.clone(before.best), total = table.clone(before.total) }
	world.set_metric("minutes", world.time // 60)
	note(self, now, "gold")
	local unlocked = {}
	for _, unlock in content.list({ kind = "Unlock" }) do
		note(self, now, unlock.metric)
		if profile.reached(before, unlock) < unlock.goal and profile.reached(now, unlock) >= unlock.goal then
			earned[unlock.id] = true
		end
		if earned[unlock.id] then
			table.insert(unlocked, unlock.id)
		end
	end
	seat:save("long_records", now)
	self:set("unlocked", unlocked)
end

function progress.signal(self: Entity, name: string, data: any)
	if name == "ending" then
		world.set_metric("runs", 1)
		progress.write(self)
	elseif name == "evolved" then
		local seat: Seat = self.state.seat
		local recipes = profile.recipes(profile.of(seat))
		recipes[data] = true
		seat:save("long_recipes", recipes)
	end
end

return progress
