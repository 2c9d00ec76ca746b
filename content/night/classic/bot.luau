--!strict
-- Keeps moving, and takes a new weapon over an upgrade unless it needs healing.

local kite = require("@scripts/bots/kite")
local level = require("@scripts/bots/level")
local levels = require("./levels")
local offers = require("@scripts/offers")

type Style = kite.Style & { heal_below: number, careless: number }

local bot = {}

local function choose(cards: { levels.Card }, body: Entity, style: Style): number
	if random.chance(style.careless) then
		return random.integer(1, #cards)
	end
	local wanted = if body.hp < body.max_hp * style.heal_below then "heal" else "weapon"
	for index, card in cards do
		if card.card == wanted then
			return index
		end
	end
	return 1
end

function bot.think(self: Seat)
	local body = self.entity
	if not body then
		return
	end
	local style: Style = level(self)
	local offer = offers.find(self, "level_up") or self.pending
	if offer then
		self:answer(choose(offer.options, body, style), offer.number)
	else
		self.movement = kite(body, style)
	end
end

return bot
