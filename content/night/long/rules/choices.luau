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

local function deal(self: Entity): { Card }
	local params, hero = self.params, run.hero()
	local barred = table.clone(self.state.barred)
	for id in self:get("locks") or {} :: any do
		barred[id] = true
	end
	-- A hero's own weapon can be upgraded even while it is locked to the others.
	local cards, weights = deck.upgrades(hero, self.state.barred), {}
	for index in cards do
		weights[index] = params.owned_weight
	end
	for _, card in deck.novelties(hero, barred) do
		table.insert(cards, card)
		table.insert(weights, content.stat(card.id :: string, "weight"))
	end
	local hand: { Card } = {}
	for _ = 1, hero.hand do
		local index = lists.weighted(weights, random.offers)
		if index then
			weights[index] = 0
			table.insert(hand, cards[index])
		end
	end
	return hand
end

local function offer_level(self: Entity)
	local options, hero = deal(self), run.hero()
	if #options == 0 then
		-- With nothing left to choose between, there is no call to stop the game.
		local hurt = hero.hp < hero.max_hp
		deck.play(
			hero,
			{ card = if hurt then "heal" else "gold", amount = self.params[if hurt then "heal" else "gold"] }
		)
		return
	end
	for _, what in { "rerolls", "skips", "banishes" } do
		self:set(what, left(self, what))
	end
	for index = 1, if left(self, "banishes") > 0 then #options else 0 do
		table.insert(options, { card = "banish", id = options[index].id })
	end
	if left(self, "rerolls") > 0 then
		table.insert(options, { card = "reroll" })
	end
	if left(self, "skips") > 0 then
		table.insert(options, { card = "skip" })
	end
	self.state.open = world.seats[1]:offer("pick", { kind = "level_up", options = options, pauses = true })
end

-- The prizes are given at once. The offer only holds the game while they are shown.
local function open_chest(self: Entity)
	local params, hero, count = self.params, run.hero(), 1
	for _, odds in params.chest_odds do
		count += if random.offers.chance(odds * hero.luck) then params.more_prizes else 0
	end
	local prizes: { Card } = {}
	for index = 1, count do
		local upgrade: Card? = random.offers.pick(deck.upgrades(hero, self.state.barred))
		prizes[index] = deck.evolution(hero) or upgrade or { card = "gold", amount = params.gold }
		deck.play(hero, prizes[index])
	end
	run.earn(params.gold * count)
	world.add_metric("chests", 1)
	local options = { { card = "take", prizes = prizes, gold = math.round(params.gold * count * hero.greed) } }
	self.state.open = world.seats[1]:offer("pick", { kind = "chest", options = options, pauses = true })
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
	if name == "xp" then
		state.xp += data.amount * data.to.wisdom * run.span().pace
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
	else
		deck.play(run.hero(), card)
	end
	advance(self)
end

return choices
