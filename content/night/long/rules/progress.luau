--!strict
-- Brings the profile into a run, and writes the run back into it as it goes, so that one never continued still counts.
-- The match has "locks" set on it, and "unlocked": the ids of the unlocks that this run has earned.

local profile = require("../profile")
local run = require("../run")

local progress = {}

function progress.start(self: Entity)
	local ranks, locks = profile.ranks(world.saved), {}
	for _, boon in content.list({ tag = "long_boon" }) do
		if (ranks[boon.id] or 0) > 0 then
			run.hero():attach(boon, { level = ranks[boon.id] })
		end
	end
	self.state.before = profile.records(world.saved)
	if not (world.seats[1].bot and self.params.bots_have_all) then
		for id in profile.locks(self.state.before) do
			locks[id] = true
		end
	end
	self:set("locks", locks)
	self:every(self.params.every, "write")
end

function progress.write(self: Entity)
	local before: profile.Records = self.state.before
	local now = { best = table.clone(before.best), total = table.clone(before.total) }
	local function note(metric: string)
		now.best[metric] = math.max(before.best[metric] or 0, world.metric(metric))
		now.total[metric] = (before.total[metric] or 0) + world.metric(metric)
	end
	world.set_metric("minutes", world.time // 60)
	note("gold")
	local unlocked = {}
	for _, unlock in content.list({ kind = "Unlock" }) do
		note(unlock.metric)
		if profile.reached(before, unlock) < unlock.goal and profile.reached(now, unlock) >= unlock.goal then
			table.insert(unlocked, unlock.id)
		end
	end
	world.save("long_records", now)
	self:set("unlocked", unlocked)
end

function progress.signal(self: Entity, name: string, data: any)
	if name == "ending" then
		world.set_metric("runs", 1)
		progress.write(self)
	elseif name == "evolved" then
		local recipes = profile.recipes(world.saved)
		recipes[data] = true
		world.save("long_recipes", recipes)
	end
end

return progress
