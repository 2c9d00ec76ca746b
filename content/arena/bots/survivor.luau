--!strict
-- In order of need: flees, keeps off hazards, heals, works on an objective, wanders.
--
-- Its purposes: for a Killer in view, "escape", and "stun" and "repel" unless that would be wasted; "heal" for
-- whoever is hurt; "objective" and "watch" for the objective that it is going to.

local abilities = require("@scripts/bots/abilities")
local lists = require("@scripts/lists")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

type Sighting = senses.Sighting

local function target(entity: Entity): abilities.Target
	return { entity = entity, at = entity.pos }
end

--- Whether it should go in for a stun: it has one, and the Killer is nearer to someone else.
local function should_rescue(body: Entity, style: mind.Style, threat: Sighting): boolean
	return threat.distance < style.survivor.rescue
		and body.hp > body.max_hp * style.survivor.hurt
		and abilities.can(body, "stun")
		and world.nearest({ at = threat.at, side = "allies", tag = "fighter" }) ~= body
end

local function flee(seat: Seat, body: Entity, style: mind.Style, threat: Place)
	seat.state.wary_until = world.time + style.survivor.wary
	walk.flee(seat, body, style, { threat }, style.survivor.refuge)
end

local function face_threat(seat: Seat, body: Entity, style: mind.Style, threat: Sighting, wish: mind.Wish)
	local killer, purposes = threat.entity, wish.purposes
	wish.sprint = threat.distance < style.survivor.panic
	if threat.seen and not killer:is("helpless") then
		purposes.escape, purposes.repel = threat, threat
	end
	if threat.seen and not killer:attachment("stun") and not killer:is("steady") then
		purposes.stun = threat
		if should_rescue(body, style, threat) then
			wish.sprint, purposes.escape = true, nil
			walk.to(seat, threat.at)
			return
		end
	end
	flee(seat, body, style, threat.at)
end

local function keep_away(seat: Seat, body: Entity, style: mind.Style): boolean
	local hazard = world.nearest({ side = "foes", tag = "hazard", radius = style.survivor.shy, seen = true })
	if hazard then
		flee(seat, body, style, hazard)
	end
	-- It keeps on for its refuge a while, or it would dither at the edge of any danger.
	return world.time < (seat.state.wary_until or 0)
end

local function heal(seat: Seat, body: Entity, style: mind.Style, wish: mind.Wish): boolean
	local taste = style.survivor
	if body.hp < body.max_hp * taste.hurt then
		local supplies = world.nearest({ layer = "shot", tag = "healing", radius = taste.care, seen = true })
		if supplies then
			walk.to(seat, supplies.pos)
			return true
		end
	end
	if not abilities.can(body, "heal") then
		return false
	end
	for _, ally in world.find({ side = "allies", tag = "fighter", radius = taste.care, seen = true }) do
		if ally.hp < ally.max_hp * taste.hurt then
			wish.purposes.heal = target(ally)
			walk.to(seat, ally.pos)
			return true
		end
	end
	return false
end

--- The nearest by path that it can reach, that no one else works on and that no Killer was near.
local function choose_objective(seat: Seat, body: Entity, style: mind.Style, foes: { Sighting }): Entity?
	return lists.best(mind.objectives(seat, body), function(objective: Entity): number?
		local at = objective.pos
		for _, foe in foes do
			if vector.magnitude(foe.at - at) < style.survivor.fear then
				return nil
			end
		end
		local taken = world.time - (objective:get("worked") or -math.huge) < style.rethink
		local own = seat.state.work and objective == seat.state.objective
		local distance = if taken and not own then nil else world.route_length(body, at)
		return distance and -distance
	end)
end

local function work(seat: Seat, body: Entity, style: mind.Style, foes: { Sighting }, wish: mind.Wish): boolean
	local state, now = seat.state, world.time
	if now >= (state.choose_at or 0) then
		state.objective, state.choose_at = choose_objective(seat, body, style, foes), now + style.rethink
	end
	local objective: Entity?, tool = state.objective, body:attachment("work")
	if not (objective and objective.alive and tool) then
		return false
	end
	local goal = target(objective)
	wish.work = vector.magnitude(goal.at - body.pos) < tool.range
	wish.purposes.objective, wish.purposes.watch = goal, goal
	walk.to(seat, if wish.work then nil else goal.at)
	return true
end

return function(seat: Seat, body: Entity, style: mind.Style, foes: { Sighting }, wish: mind.Wish)
	local threat = foes[1]
	if threat and threat.distance < style.survivor.fear then
		face_threat(seat, body, style, threat, wish)
	elseif
		not (keep_away(seat, body, style) or heal(seat, body, style, wish) or work(seat, body, style, foes, wish))
	then
		walk.wander(seat, body, style)
	end
end
