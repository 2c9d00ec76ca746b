--!strict
-- What each seat has done, and the coins that it earns.
--
-- As the match ends it sets on the match "scores", a Score for each seat in their order, and adds each person's coins
-- to their saved "coins". The metrics "objectives", "kills", "stuns" and "healed" are totals; "coins" is the first
-- seat's.

local hunt = require("./hunt")

export type Score = {
	won: boolean,
	--- Time survived, from the end of the countdown.
	seconds: number,
	objectives: number,
	kills: number,
	stuns: number,
	healed: number,
	--- Damage.
	dealt: number,
	taken: number,
	coins: number,
	--- What the coins were for, by the keys of the params' `coins`.
	earned: { [string]: number },
}

local TOTALS = { "objectives", "kills", "stuns", "healed" }

local score = {}

local function score_of(self: Entity, seat: Seat): any
	local scores = self.state.scores
	scores[seat] = scores[seat] or { objectives = 0, kills = 0, stuns = 0, healed = 0, dealt = 0, taken = 0 }
	return scores[seat]
end

--- A minion's deeds are its owner's.
local function credit(self: Entity, who: Entity?, what: string, amount: number)
	local seat = who and (who.seat or who.owner and who.owner.seat)
	if seat then
		score_of(self, seat)[what] += amount
	end
	if table.find(TOTALS, what) then
		world.add_metric(what, amount)
	end
end

local function played(self: Entity): number
	return math.max(world.time - self:get("starts"), 0)
end

function score.start(self: Entity)
	self.state.scores = {}
	for _, name in TOTALS do
		world.set_metric(name, 0)
	end
end

function score.signal(self: Entity, name: string, event: any)
	if name == "objective" then
		credit(self, event.by, "objectives", 1)
	elseif name == "stunned" then
		credit(self, event.by, "stuns", 1)
	elseif name == "healed" then
		credit(self, event.by, "healed", event.amount)
	elseif name == "taken_over" then
		score_of(self, event).seconds = nil
	end
end

-- A killing blow counts only for the health that was there to take.
function score.any_before_damage(self: Entity, hit: Hit)
	self.state.at_stake = hit.victim.hp
end

function score.any_damaged(self: Entity, hit: Hit)
	local amount = if hit.victim.alive then hit.amount else math.min(hit.amount, self.state.at_stake)
	credit(self, hit.attacker, "dealt", amount)
	credit(self, hit.victim, "taken", amount)
end

function score.any_died(self: Entity, hit: Hit)
	local seat = hit.victim.seat
	if seat and not hit.victim.alive then
		score_of(self, seat).seconds = played(self)
		credit(self, hit.attacker, "kills", 1)
	end
end

function score.conclude(self: Entity, outcome: string)
	local scores: { Score } = {}
	for index, member: hunt.Member in self:get("roster") do
		local mine = score_of(self, member.seat)
		mine.won, mine.seconds, mine.coins, mine.earned = member.team == outcome, mine.seconds or played(self), 0, {}
		local flat: { [string]: number } = { finish = 1, win = if mine.won then 1 else 0 }
		for what, rate in self.params.coins do
			mine.earned[what] = math.round(rate * (flat[what] or mine[what]))
			mine.coins += mine.earned[what]
		end
		scores[index] = mine
		if not member.seat.bot then
			member.seat:save("coins", (tonumber(member.seat:saved("coins")) or 0) + mine.coins)
		end
	end
	self:set("scores", scores)
	world.set_metric("coins", scores[1].coins)
end

return score
