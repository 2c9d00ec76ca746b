--!strict
-- Wanders, chases whom it notices, and searches where it lost them.
--
-- Its purposes, all for prey in view: "attack"; "harass"; and "pursue", while the prey is getting away.

local lists = require("@scripts/lists")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local time_left = require("../rules/time_left")
local walk = require("@scripts/bots/walk")

type Sighting = senses.Sighting

local function choose_prey(seat: Seat, body: Entity, style: mind.Style, foes: { Sighting }): Sighting?
	local last_man = world.match:get("last_man")
	if last_man and last_man.entity.alive then
		local prey: Entity = last_man.entity
		local known = foes[1]
		return if known and known.seen then known else senses.note(seat.state.foes, prey, prey.pos, body.pos, false)
	end
	local taste, now, current = style.killer, world.time, seat.state.prey
	local pity = if #foes > 1 and time_left() < taste.late then taste.pity else 0
	return lists.best(foes, function(foe: Sighting): number?
		local prey = foe.entity
		-- One that it has lost may have run on ever since.
		local distance = foe.distance + (now - foe.last) * prey.speed
		return pity * (1 - prey.hp / prey.max_hp) + (if prey == current then taste.loyalty else 0) - distance
	end)
end

return function(seat: Seat, body: Entity, style: mind.Style, foes: { Sighting }, wish: mind.Wish)
	local prey = choose_prey(seat, body, style, foes)
	seat.state.prey = prey and prey.entity
	if not prey then
		local objectives = mind.objectives(seat, body)
		walk.wander(seat, body, style, function(): vector?
			local objective: Entity? = random.pick(objectives)
			return if objective and random.chance(style.killer.patrol) then objective.pos else nil
		end)
		wish.sprint = body:get("stamina") > style.killer.hoard
		return
	end
	walk.chase(seat, body, style, prey)
	wish.sprint = prey.distance < style.killer.rush or body:get("stamina") > style.killer.hoard
	if prey.seen then
		wish.purposes.attack, wish.purposes.harass = prey, prey
		local getting_away = prey.distance > style.killer.outrun and prey.entity:get("sprinting")
		wish.purposes.pursue = if getting_away and not seat.state.winded then prey else nil
	end
end
