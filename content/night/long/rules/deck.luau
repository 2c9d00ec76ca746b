--!strict
-- Which cards a hero can use, and what playing one does. The pools are the tags "long_weapon", "long_passive" and
-- "long_mastery".

local run = require("../run")

--- "learn" takes `id` to `level`, and "evolve" follows the Evolution `id`.
export type Card = { card: string, id: string, level: number? }

local deck = {}

--- The evolutions that `id` is a part of, and whose other part the hero holds.
function deck.pairings(hero: Entity, id: string): { Def }
	local found = {}
	for _, recipe in content.list({ kind = "Evolution" }) do
		if
			recipe.weapon == id and hero:attachment(recipe.passive)
			or recipe.passive == id and hero:attachment(recipe.weapon)
		then
			table.insert(found, recipe)
		end
	end
	return found
end

-- A passive that only changes weapons of a sort that the hero lacks would be a wasted card.
local function is_useful(hero: Entity, def: Def): boolean
	if not def.modifiers then
		return true
	end
	for _, modifier in def.modifiers do
		if not modifier.of or hero:attachment(modifier.of) then
			return true
		end
	end
	return #deck.pairings(hero, def.id) > 0
end

--- A card for each thing held that can gain a level.
function deck.upgrades(hero: Entity, barred: { [string]: any }): { Card }
	local cards: { Card } = {}
	for _, held in hero:attachments() do
		local pooled = held:is("long_weapon") or held:is("long_passive")
		if pooled and held.level < (held.def.max_level or 1) and not barred[held.id] then
			table.insert(cards, { card = "learn", id = held.id, level = held.level + 1 })
		end
	end
	return cards
end

--- A card for each thing that there is a free slot and a use for.
function deck.novelties(hero: run.Hero, barred: { [string]: any }): { Card }
	local cards: { Card } = {}
	local function offer(pool: string, free: number)
		for _, def in content.list({ tag = pool }) do
			if free > 0 and not barred[def.id] and not hero:attachment(def.id) and is_useful(hero, def) then
				table.insert(cards, { card = "learn", id = def.id, level = 1 })
			end
		end
	end
	offer("long_weapon", hero.weapon_slots - #run.weapons(hero))
	offer("long_passive", hero.passive_slots - #hero:attachments("long_passive"))
	return cards
end

--- A card for each mastery.
function deck.masteries(hero: Entity): { Card }
	local cards: { Card } = {}
	for _, def in content.list({ tag = "long_mastery" }) do
		local held = hero:attachment(def.id)
		local level = if held then held.level + 1 else 1
		if level <= (def.max_level or 1) then
			table.insert(cards, { card = "learn", id = def.id, level = level })
		end
	end
	return cards
end

--- An evolution whose weapon is at its last level and whose passive is held.
function deck.evolution(hero: Entity): Card?
	for _, weapon in run.weapons(hero) do
		local recipe = deck.pairings(hero, weapon.id)[1]
		if recipe and weapon.level == (weapon.def.max_level or 1) then
			return { card = "evolve", id = recipe.id }
		end
	end
	return nil
end

function deck.play(hero: Entity, card: Card)
	local id = card.id
	if not content.has(id) then
		-- A reload has taken it away since it was dealt.
		return
	elseif card.card == "evolve" then
		local recipe = content.get(id)
		local old = hero:attachment(recipe.weapon) :: Attachment
		old:remove()
		hero:attach(recipe.into)
		world.add_metric("evolutions", 1)
		world.signal("evolved", id)
	else
		-- The hero may resist it.
		local held = hero:attachment(id) or hero:attach(id)
		if held then
			held.level = card.level or 1
		end
		hero:heal(content.stat(id, "heals"))
	end
end

return deck
