--!strict
-- Patrols, goes to see who is working, chases whom it notices, breaks the pallets in its way, and searches where it
-- lost them.
--
-- Its purposes, all for prey in view: "attack"; "harass"; and "pursue", while the prey is getting away.

local crossings = require("../maps/crossings")
local lists = require("@scripts/lists")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local time_left = require("../rules/time_left")
local walk = require("@scripts/bots/walk")

type Bot = mind.Bot
type Sighting = senses.Sighting

local function choose_prey(me: Bot, style: mind.Style, foes: { Sighting }): Sighting?
	local last_man = world.match:get("last_man")
	if last_man and last_man.entity.alive then
		local prey: Entity = last_man.entity
		local known = foes[1]
		return if known and known.seen then known else senses.note(me, prey, prey.pos, false)
	elseif #foes < 2 then
		return foes[1]
	end
	local taste = style.killer
	if me.now >= (me.clock_at or 0) then
		me.pity, me.clock_at = if time_left() < taste.late then taste.pity else taste.spite, me.now + style.survey
	end
	local pity: number = me.pity
	return lists.best(foes, function(foe: Sighting): number?
		local prey = foe.entity
		-- One that it has lost may have run on ever since.
		local distance = foe.distance + if foe.seen then 0 else (me.now - foe.last) * taste.flight
		local wounds = if pity > 0 and prey.max_hp > 0 then 1 - prey.hp / prey.max_hp else 0
		return pity * wounds + (if prey == me.prey then taste.loyalty else 0) - distance
	end)
end

local function is_in_the_way(me: Bot, style: mind.Style, pallet: crossings.Crossing, prey: Sighting): boolean
	if crossings.side(pallet, prey.at) == crossings.side(pallet, me.at) then
		return false
	end
	local through = vector.magnitude(pallet.at - me.at) + vector.magnitude(prey.at - pallet.at)
	return (world.route_length(me.body, prey.at) or math.huge) - through >= style.killer.detour
end

--- Breaks a pallet that is between it and its prey, or any that it passes while it has none.
local function smash(me: Bot, style: mind.Style, prey: Sighting?, wish: mind.Wish): boolean
	local pallet = crossings.nearest(me.crossings, "dropped", me.at, style.killer.notice)
	local boot = pallet and me.body:attachment("smash")
	if not (pallet and boot) or me.now < (me.smash_at or 0) then
		return false
	elseif me.held.interact and not boot.winding then
		-- Something keeps it from kicking.
		me.smash_at = me.now + style.survey
		return false
	elseif prey and not boot.winding and not is_in_the_way(me, style, pallet, prey) then
		return false
	end
	wish.interact, wish.alert = vector.magnitude(pallet.at - me.at) < boot.range, true
	wish.sprint = prey ~= nil and not wish.interact
	walk.to(me, if wish.interact then nil else pallet.at + crossings.side(pallet, me.at) * world.tile_size)
	return true
end

local function patrol(me: Bot, style: mind.Style, wish: mind.Wish)
	local objectives = mind.objectives(me, style)
	wish.sprint = me.body:get("stamina") > style.killer.hoard
	for _, objective in objectives do
		if mind.is_busy(me, style, objective) and vector.magnitude(objective.pos - me.at) < style.hearing then
			walk.to(me, objective.pos)
			return
		end
	end
	walk.wander(me, style, function(): vector?
		local objective: Entity? = random.pick(objectives)
		return if objective and objective.alive and random.chance(style.killer.patrol) then objective.pos else nil
	end)
end

local function is_climbing(me: Bot): boolean
	local under = crossings.at(me.at)
	return under ~= nil and under.kind == "window" and me.body.travel == "walking"
end

return function(me: Bot, style: mind.Style, foes: { Sighting }, wish: mind.Wish)
	local prey, taste = choose_prey(me, style, foes), style.killer
	me.prey = prey and prey.entity
	if is_climbing(me) then
		-- It is so slow in a window that second thoughts there would keep it in for good.
		wish.sprint, wish.alert = true, true
	elseif smash(me, style, prey, wish) then
		return
	elseif prey then
		walk.chase(me, style, prey)
		wish.alert = prey.seen or prey.distance < taste.rush
		wish.sprint = prey.distance < taste.rush or me.body:get("stamina") > taste.hoard
	else
		patrol(me, style, wish)
	end
	if prey and prey.seen then
		-- It swings at whoever steps in the way.
		wish.purposes.harass, wish.purposes.attack =
			prey, lists.best(foes, function(foe: Sighting): number?
				return if foe.seen then -foe.distance else nil
			end)
		local getting_away = prey.distance > taste.outrun and not me.winded and prey.entity:get("sprinting")
		wish.purposes.pursue = if getting_away then prey else nil
	end
end
