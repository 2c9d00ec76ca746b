--!strict
-- Brings its seat's profile into a run, and adds the run to it as it goes, so that one never continued still counts.
-- A person's records are written in every tick, by the scribe. A script that changes a metric outside a tick, in
-- answer to an offer or an order, follows that with `world.match:send("write")`.
-- The match has "locks" set on it, and "unlocked": the ids of the unlocks that this run has earned.

local profile = require("../profile")
local run = require("../run")

--- A metric that has a record, and the ids of the unlocks that follow it.
type Watched = { metric: string, unlocks: { string } }

local progress = {}

function progress.count_minute(_self: Entity)
	world.set_metric("minutes", math.round(world.time / 60))
end

-- Adds to `records` what a metric has gained on its way to `value`, and notes the unlocks that this earns.
local function note(self: Entity, records: profile.Records, watched: Watched, value: number)
	local metric, written: profile.Figures = watched.metric, self.state.written
	local best, total = records.best[metric] or 0, records.total[metric] or 0
	records.best[metric] = math.max(best, value)
	records.total[metric] = total + value - (written[metric] or 0)
	written[metric] = value
	for _, id in watched.unlocks do
		local unlock = if content.has(id) then content.get(id) else nil
		local before = if unlock and unlock.total then total else best
		if unlock and before < unlock.goal and profile.reached(records, unlock) >= unlock.goal then
			local unlocked: { string } = self:get("unlocked")
			table.insert(unlocked, id)
			self:set("unlocked", unlocked)
		end
	end
end

-- The records are read afresh for each change, because they can also change outside the run.
function progress.write(self: Entity)
	local state = self.state
	-- Another script may earn something as it starts, before this one has.
	if not state.watched then
		return
	end
	local written: profile.Figures, records: profile.Records? = state.written, nil
	for _, watched: Watched in state.watched do
		local value = world.metric(watched.metric)
		if value ~= (written[watched.metric] or 0) then
			records = records or profile.records(profile.of(state.seat))
			note(self, records :: profile.Records, watched, value)
		end
	end
	if records then
		state.seat:save("long_records", records)
	end
end

-- Notes which metrics have records and which unlocks follow each, since a reload may add more, and writes them.
function progress.survey(self: Entity)
	local state = self.state
	local watched: { Watched } = { { metric = "gold", unlocks = {} } }
	local by_metric = { gold = watched[1] }
	for _, unlock in content.list({ kind = "Unlock" }) do
		if not by_metric[unlock.metric] then
			by_metric[unlock.metric] = { metric = unlock.metric, unlocks = {} }
			table.insert(watched, by_metric[unlock.metric])
		end
		table.insert(by_metric[unlock.metric].unlocks, unlock.id)
	end
	state.watched = watched
	progress.write(self)
end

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
	self.state.written = {}
	if not (seat.bot and self.params.bots_have_all) then
		for id in profile.locks(profile.records(saved)) do
			locks[id] = true
		end
	end
	self:set("locks", locks)
	self:set("unlocked", {})
	progress.survey(self)
	self:every(self.params.every, "survey")
	self:every(60, "count_minute")
	if not seat.bot then
		self:attach("scribe")
	end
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
