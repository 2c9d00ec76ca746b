--!strict
-- Kites the horde, sidesteps shots and walls, runs errands, and builds towards evolutions.

local deck = require("./rules/deck")
local kite = require("@scripts/bots/kite")
local lists = require("@scripts/lists")
local vectors = require("@scripts/vectors")

type Style = kite.Style & { dodge: number, errand: number, careless: number }

local bot = {}

local function choose(cards: { deck.Card }, body: Entity, style: Style, wants: { [string]: number }): number
	local careless = random.chance(style.careless)
	local best = lists.best(cards, function(card: deck.Card): number?
		local id = card.id
		if card.card ~= "learn" or not id then
			return nil
		elseif careless then
			return random.number()
		end
		local is_weapon, is_new = content.get(id).kind == "Weapon", card.level == 1
		local want = if not is_weapon then wants.passive elseif is_new then wants.weapon else wants.upgrade
		return want + random.number(2) + if is_new and #deck.pairings(body, id) > 0 then wants.recipe else 0
	end)
	return best and table.find(cards, best) or 1
end

local function errand(body: Entity, hungry_below: number): Entity?
	local near = body.sight
	return body.hp < body.max_hp * hungry_below and world.nearest({ layer = "pickup", tag = "food", radius = near })
		or world.nearest({ layer = "pickup", tag = "landmark", radius = near })
		or world.nearest({ layer = "shot", tag = "landmark", radius = near })
end

local function walk(body: Entity, style: Style, params: any): vector
	local at, goal = body.pos, errand(body, params.hungry_below)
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

function bot.start(self: Seat)
	local level = world.bot_level or self.params.level
	assert(self.params.levels[level], `there is no bot level "{level}"`)
end

function bot.think(self: Seat)
	local body, params, offer = self.entity, self.params, self.pending
	local style: Style = params.levels[world.bot_level or params.level]
	if body and offer then
		self:answer(choose(offer.options, body, style, params.wants))
	elseif body then
		self.movement = walk(body, style, params)
	end
end

return bot
