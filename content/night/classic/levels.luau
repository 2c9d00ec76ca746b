--!strict
-- Experience, and the three cards of each level. A player has "level", "xp" and "need" set on it, for the HUD.

export type Card =
	{ card: "upgrade", weapon: string, from: number }
	| { card: "weapon", weapon: string }
	| { card: "heal", amount: number }

local levels = {}

local function reach(self: Entity, player: Entity, level: number, xp: number)
	local params = self.params
	player:set("level", level)
	player:set("xp", xp)
	player:set("need", if level == 1 then params.cost else math.floor(params.cost * math.pow(params.growth, level)))
	world.set_metric("level", level)
end

local function draw(cards: { Card }): Card?
	return if #cards > 0 then table.remove(cards, random.offers.integer(1, #cards)) else nil
end

local function deal(self: Entity, player: Entity): { Card }
	local upgrades: { Card }, weapons: { Card } = {}, {}
	for _, weapon in player:attachments() do
		if (weapon:is("weapon") or weapon:is(self.params.pool)) and weapon.level < (weapon.def.max_level or 1) then
			table.insert(upgrades, { card = "upgrade", weapon = weapon.id, from = weapon.level })
		end
	end
	for _, def in content.list({ tag = self.params.pool }) do
		if not player:attachment(def.id) then
			table.insert(weapons, { card = "weapon", weapon = def.id })
		end
	end
	local cards: { Card } = {}
	for _, first_choice in { upgrades, weapons } do
		local card = draw(first_choice) or draw(upgrades) or draw(weapons)
		if card then
			table.insert(cards, card)
		end
	end
	table.insert(cards, { card = "heal", amount = self.params.heal })
	return cards
end

-- One level at a time, so that each hand is dealt after the last card was played.
local function level_up_if_due(self: Entity, player: Entity)
	local seat, spare = player.seat, player:get("xp") - player:get("need")
	if seat and spare >= 0 and not self.state.choosing[seat] then
		reach(self, player, player:get("level") + 1, spare)
		self.state.choosing[seat] =
			seat:offer("pick", { kind = "level_up", options = deal(self, player), pauses = true })
	end
end

function levels.start(self: Entity)
	self.state.choosing = {}
	for _, seat in world.seats do
		reach(self, seat.entity :: Entity, 1, 0)
	end
end

--- The player who gains by what `collector` takes: itself, its owner, or else the first of its team.
local function player_for(collector: Entity): Entity?
	if collector:get("xp") then
		return collector
	end
	local first: Entity?
	for _, seat in world.seats do
		local player = seat.entity
		if player and player:get("xp") and player.team == collector.team then
			first = if player == collector.owner then player else first or player
		end
	end
	return first
end

function levels.signal(self: Entity, name: string, gain: { to: Entity, amount: number })
	local player = if name == "xp" then player_for(gain.to) else nil
	if player then
		player:set("xp", player:get("xp") + gain.amount)
		level_up_if_due(self, player)
	end
end

function levels.pick(self: Entity, seat: Seat, card: Card)
	self.state.choosing[seat] = nil
	local player = seat.entity
	if not player then
		return
	end
	if card.card == "heal" then
		player:heal(card.amount)
	elseif content.has(card.weapon) then
		local owned = player:attachment(card.weapon)
		if owned then
			owned.level += 1
		else
			player:attach(card.weapon)
		end
	end
	level_up_if_due(self, player)
end

return levels
