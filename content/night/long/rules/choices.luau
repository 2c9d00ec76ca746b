--!strict
-- Levels and chests. They are offered one at a time, so that each is dealt after the last was played.
-- For the screens, the match has "xp", "need", and what is left of "rerolls", "skips" and "banishes" set on it.

local deck = require("./deck")
local lists = require("@scripts/lists")
local run = require("../run")

type Card = deck.Card

local choices = {}

local function cost(self: Entity, level: number): number
	return math.floor(run.curve(self.params.cost, level - 1))
end

local function left(self: Entity, what: string): number
	return math.floor((run.hero() :: any)[what]) - self.state.used[what]
end

-- Every card that could be dealt. A hero's own weapon can be upgraded even while it is locked to the others.
local function pool(self: Entity): { Card }
	local hero, barred = run.hero(), self.state.barred
	local cards, locks = deck.upgrades(hero, barred), self:get("locks") or {}
	for _, card in deck.novelties(hero, barred) do
		if not locks[card.id] then
			table.insert(cards, card)
		end
	end
	return cards
end

-- Moves cards from `cards` to `hand` until it is full.
local function deal(self: Entity, cards: { Card }, hand: { Card })
	while #hand < run.hero().hand do
		local card = lists.draw(cards, random.offers, function(it: Card)
			return if it.level == 1 then content.stat(it.id, "weight") else self.params.owned_weight
		end)
		if not card then
			return
		end
		table.insert(hand, card)
		table.remove(cards, table.find(cards, card))
	end
end

local function offer_level(self: Entity)
	local cards, options: { any } = pool(self), {}
	deal(self, cards, options)
	local banishable = if left(self, "banishes") > 0 then #options else 0
	deal(self, deck.masteries(run.hero()), options)
	if #options == 0 then
		return
	end
	for index = 1, banishable do
		table.insert(options, { card = "banish", id = options[index].id })
	end
	if left(self, "rerolls") > 0 and #cards > 0 then
		table.insert(options, { card = "reroll" })
	end
	if left(self, "skips") > 0 then
		table.insert(options, { card = "skip" })
	end
	for what in self.state.used do
		self:set(what, left(self, what))
	end
	self.state.open = run.seat():offer("pick", { kind = "level_up", options = options, pauses = true })
end

-- The prizes are given at once. The offer only holds the game while they are shown.
local function open_chest(self: Entity)
	local chest, hero, count = self.params.chest, run.hero(), 1
	for _, odds in chest.odds do
		count += if random.chance(odds * hero.luck) then chest.more else 0
	end
	local prizes: { Card } = {}
	for _ = 1, count do
		local prize: Card? = deck.evolution(hero)
			or random.pick(deck.upgrades(hero, self.state.barred))
			or random.pick(deck.masteries(hero))
		if prize then
			deck.play(hero, prize)
			table.insert(prizes, prize)
		end
	end
	world.add_metric("chests", 1)
	local options = { { card = "take", prizes = prizes, gold = run.earn(chest.gold * count) } }
	self.state.open = run.seat():offer("pick", { kind = "chest", options = options, pauses = true })
end

local function advance(self: Entity)
	local state = self.state
	while not state.open and (state.chests > 0 or state.xp >= state.need) do
		if state.chests > 0 then
			state.chests -= 1
			open_chest(self)
		else
			world.add_metric("level", 1)
			state.xp, state.need = state.xp - state.need, cost(self, world.metric("level"))
			offer_level(self)
		end
	end
	self:set("xp", state.xp)
	self:set("need", state.need)
end

function choices.start(self: Entity)
	local state = self.state
	state.xp, state.need, state.chests, state.barred = 0, cost(self, 1), 0, {}
	state.used = { rerolls = 0, skips = 0, banishes = 0 }
	world.set_metric("level", 1)
	advance(self)
end

function choices.signal(self: Entity, name: string, data: any)
	local state = self.state
	if name == "xp" and run.is_ally(data.to) then
		state.xp += data.amount * run.hero_of(data.to).wisdom * run.span().pace
		advance(self)
	elseif name == "chest" then
		state.chests += 1
		advance(self)
	elseif name == "evolved" then
		state.barred[content.get(data).weapon] = true
	end
end

function choices.pick(self: Entity, _seat: Seat, card: Card)
	local state, used = self.state, self.state.used
	state.open = false
	if card.card == "reroll" then
		used.rerolls += 1
		offer_level(self)
	elseif card.card == "banish" then
		used.banishes += 1
		state.barred[card.id] = true
		offer_level(self)
	elseif card.card == "skip" then
		used.skips += 1
		state.xp += cost(self, world.metric("level") - 1) * self.params.skip_refund
	elseif card.card == "learn" then
		deck.play(run.hero(), card)
		world.show(self.params.effect, { at = run.hero().pos })
	end
	advance(self)
	-- The next level or chest may hold the match still before a tick has passed.
	self:send("write")
end

return choices
