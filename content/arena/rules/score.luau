--!strict
-- What each seat has done, and the coins that it earns.
--
-- Each person's coins are added to their saved "coins" as they are earned. As the match ends it sets on the match
-- "scores", a Score for each seat in their order. The metrics "objectives", "kills", "stuns" and "healed" are totals;
-- "coins" is the first seat's.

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

local function played(self: Entity): number
	return math.max(world.time - self:get("starts"), 0)
end

--- Works out what a seat has earned so far, and gives a person what they have not had yet.
local function pay(self: Entity, seat: Seat)
	local mine = score_of(self, seat)
	local paid = mine.coins or 0
	local others: { [string]: number } = {
		finish = if mine.won == nil then 0 else 1,
		win = if mine.won then 1 else 0,
		seconds = mine.seconds or played(self),
	}
	mine.coins, mine.earned = 0, {}
	for what, rate in self.params.coins do
		mine.earned[what] = math.round(rate * (others[what] or mine[what]))
		mine.coins += mine.earned[what]
	end
	if mine.coins ~= paid and not seat.bot then
		seat:save("coins", (tonumber(seat:saved("coins")) or 0) + mine.coins - paid)
	end
end

--- A minion's deeds are its owner's.
local function credit(self: Entity, who: Entity?, what: string, amount: number)
	local seat = who and (who.seat or who.owner and who.owner.seat)
	if seat then
		score_of(self, seat)[what] += amount
		if self.params.coins[what] and not seat.bot then
			pay(self, seat)
		end
	end
	if table.find(TOTALS, what) then
		world.add_metric(what, amount)
	end
end

function score.start(self: Entity)
	self.state.scores = {}
	for _, name in TOTALS do
		world.set_metric(name, 0)
	end
	self:every(1, "pay_for_time")
end

function score.pay_for_time(self: Entity)
	for _, member: hunt.Member in self:get("roster") do
		if not member.seat.bot then
			pay(self, member.seat)
		end
	end
end

--- Whether `who` has done something to the other side, and not to their own.
local function is_against(who: Entity?, victim: Entity?): boolean
	return not (who and victim) or who.team ~= victim.team
end

function score.signal(self: Entity, name: string, event: any)
	if name == "objective" then
		credit(self, event.by, "objectives", 1)
	elseif name == "stunned" and is_against(event.by, event.to) then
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
	if seat and not hit.victim.alive and hit.victim:is("fighter") then
		score_of(self, seat).seconds = played(self)
		if is_against(hit.attacker, hit.victim) then
			credit(self, hit.attacker, "kills", 1)
		end
	end
end

function score.conclude(self: Entity, outcome: string)
	local scores: { Score } = {}
	for index, member: hunt.Member in self:get("roster") do
		local mine = score_of(self, member.seat)
		mine.won, mine.seconds = member.team == outcome, mine.seconds or played(self)
		pay(self, member.seat)
		scores[index] = mine
	end
	self:set("scores", scores)
	world.set_metric("coins", scores[1].coins)
end

return score
