--!strict
-- What every script of Long Night asks about the run in hand.

export type Hero = Entity & {
	crit: number,
	luck: number,
	wisdom: number,
	greed: number,
	regen: number,
	revivals: number,
	hand: number,
	weapon_slots: number,
	passive_slots: number,
	foe_hp: number,
	foe_count: number,
}

local run = {}

--- Whom the night is about. It is not the seat's entity, which is nil for the rest of the tick in which it falls.
--- A screen shows its own seat's hero instead.
function run.hero(): Hero
	return world.match:get("hero")
end

--- The hero that `entity` is or belongs to. For anything else, it is the run's.
function run.hero_of(entity: Entity?): Hero
	local hero = run.hero()
	if not entity or entity == hero then
		return hero
	end
	local seat = entity.seat or entity.owner and entity.owner.seat
	local own = seat and seat.entity
	return if own and own.team == hero.team then own :: any else hero
end

--- Whether `entity` fights for the hero, so that what it collects is the hero's.
function run.is_ally(entity: Entity): boolean
	local hero = run.hero()
	return entity == hero or entity.team == hero.team
end

--- The weapons of `hero`, oldest first. One from the cards' pool is a weapon even without that tag.
function run.weapons(hero: Entity): { Attachment }
	local weapons = {}
	for _, held in hero:attachments() do
		if held:is("weapon") or held:is("long_weapon") then
			table.insert(weapons, held)
		end
	end
	return weapons
end

--- The hero's seat. A hero that has fallen has none, and the first stands in.
function run.seat(): Seat
	return run.hero().seat or world.seats[1]
end

function run.span(): Def
	return content.get(world.match:get("span"))
end

--- How far into the night it is, which in a short run is further than the clock says.
function run.minute(): number
	return world.time / 60 * run.span().pace
end

--- terms[1] + terms[2]·x + terms[3]·x² + …
function run.curve(terms: { number }, x: number): number
	local sum = 0
	for index = #terms, 1, -1 do
		sum = sum * x + terms[index]
	end
	return sum
end

--- Returns what the gold came to, with the greed of whoever took it.
function run.earn(gold: number, taker: Entity?): number
	local earned = math.round(gold * run.hero_of(taker).greed)
	world.add_metric("gold", earned)
	world.match:send("write")
	return earned
end

--- Every entity whose definition has `tag`, in any layer, as found from `from` or else the hero.
--- It is cheap while there are none.
function run.all(tag: string, from: Entity?): { Entity }
	local all = {}
	for _, def in content.list({ tag = tag }) do
		if world.count(def) > 0 then
			local found = world.find({ of = from or run.hero(), layer = string.lower(def.layer) :: any, id = def })
			table.move(found, 1, #found, #all + 1, all)
		end
	end
	return all
end

--- Puts a definition's name across the screen.
function run.announce(id: string)
	world.match:set("news", { id = id, at = world.time })
end

--- A random point of the map that lies `margin` outside what the player sees.
function run.offstage(margin: number): vector
	local view = world.match.def.view
	local half, size = vec(view[1], view[2]) / 2, world.size
	local centre = vector.min(vector.max(run.hero().pos, half), size - half)
	local at = centre
	-- At the map's edge some sides are off it. On a map no bigger than the view all are, and the last try stands.
	for _ = 1, 8 do
		local way = random.spawns.direction()
		at = centre + way / math.max(math.abs(way.x) / (half.x + margin), math.abs(way.y) / (half.y + margin))
		if at.x > 0 and at.y > 0 and at.x < size.x and at.y < size.y then
			break
		end
	end
	return at
end

return run
