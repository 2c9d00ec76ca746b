--!strict
-- Kites the horde, sidesteps shots and walls, runs errands, and builds towards evolutions.

local deck = require("./rules/deck")
local kite = require("@scripts/bots/kite")
local level = require("@scripts/bots/level")
local lists = require("@scripts/lists")
local offers = require("@scripts/offers")
local vectors = require("@scripts/vectors")

type Style = kite.Style & { dodge: number, errand: number, careless: number }

local bot = {}

local function is_hungry(body: Entity, params: any): boolean
	return body.hp < body.max_hp * params.hungry_below
end

local function want(card: deck.Card, body: Entity, params: any): number
	local wants, is_new = params.wants, card.level == 1
	local is_weapon = content.get(card.id).kind == "Weapon"
	return (if not is_weapon then wants.passive elseif is_new then wants.weapon else wants.upgrade)
		+ (if is_new and #deck.pairings(body, card.id) > 0 then wants.recipe else 0)
		+ (if content.stat(card.id, "heals") > 0 and is_hungry(body, params) then wants.healing else 0)
end

local function choose(cards: { deck.Card }, body: Entity, style: Style, params: any): number
	local careless = random.chance(style.careless)
	local best = lists.best(cards, function(card: deck.Card): number?
		if card.card ~= "learn" then
			return nil
		end
		return random.number(params.whim) + if careless then 0 else want(card, body, params)
	end)
	return best and table.find(cards, best) or 1
end

local function errand(body: Entity, params: any): Entity?
	local near = body.sight
	return is_hungry(body, params) and world.nearest({ layer = "pickup", tag = "food", radius = near })
		or world.nearest({ layer = "pickup", tag = "landmark", radius = near })
		or world.nearest({ layer = "shot", tag = "landmark", radius = near })
end

local function walk(body: Entity, style: Style, params: any): vector
	local at, goal = body.pos, errand(body, params)
	local wish = kite(body, style)
		+ world.pressure({ layer = "shot", side = "foes", radius = style.caution }) * style.dodge
	if goal then
		wish += vectors.unit(goal.pos - at) * style.errand
	end
	local wall = world.ray(at, at + vectors.unit(wish) * params.feeler, body.radius - 1)
	if wall then
		local along = vec(-wall.normal.y, wall.normal.x)
		-- The way that it is going already wins a near tie, or it would dither before the wall.
		return if vector.dot(vectors.unit(wish) + body.heading, along) >= 0 then along else -along
	end
	return wish
end

function bot.think(self: Seat)
	local body, params = self.entity, self.params
	local offer = offers.find(self, "level_up", "chest") or self.pending
	local style: Style = level(self)
	if body and offer then
		self:answer(choose(offer.options, body, style, params), offer.number)
	elseif body then
		self.movement = walk(body, style, params)
	end
end

return bot
