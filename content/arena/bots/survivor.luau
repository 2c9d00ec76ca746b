--!strict
-- In order of need: rescues, loops or flees, keeps off hazards, heals, answers a ping, works on an objective, wanders.
--
-- Its purposes: for a Killer in view, "escape", and "stun" and "repel" unless that would be wasted; "heal" for
-- whoever is hurt; "objective" and "watch" for the objective that it is going to.

local abilities = require("@scripts/bots/abilities")
local calls = require("./calls")
local lists = require("@scripts/lists")
local loop = require("./loop")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

type Bot = mind.Bot
type Sighting = senses.Sighting

local function flee(me: Bot, style: mind.Style, threat: vector)
	me.wary_until, me.choose_at = me.now + style.survivor.wary, 0
	walk.flee(me, style, threat, style.survivor.refuge)
end

--- Where a healthy one goes when the Killer is on someone else: in for a stun if it has one, or else between him and
--- the dying, to take the blow. Then it is the nearer prey, and draws him off as it runs.
local function rescue(me: Bot, style: mind.Style, threat: Sighting, stuns: boolean): vector?
	local body, taste = me.body, style.survivor
	if threat.distance >= taste.rescue or body.hp <= body.max_hp * taste.hurt then
		return nil
	end
	local victim =
		world.nearest({ at = threat.at, radius = taste.panic, side = "allies", tag = "fighter", except = { body } })
	if not victim then
		return nil
	elseif stuns and vector.magnitude(victim.pos - threat.at) < threat.distance then
		return threat.at
	end
	return if victim.hp < victim.max_hp * taste.dying then vector.lerp(threat.at, victim.pos, 0.5) else nil
end

local function face_threat(me: Bot, style: mind.Style, threat: Sighting, wish: mind.Wish)
	local killer, purposes = threat.entity, wish.purposes
	wish.sprint = threat.distance < style.survivor.panic
	wish.alert = threat.distance - threat.closing * style.ponder < style.survivor.panic and threat.last == me.now
	calls.warn(me, threat, wish)
	if threat.seen then
		local helpless = killer:is("helpless")
		local stuns = abilities.can(me, "stun") and not killer:attachment("stun") and not killer:is("steady")
		purposes.stun = if stuns then threat else nil
		purposes.repel = if helpless then nil else threat
		local post = rescue(me, style, threat, stuns)
		if post then
			wish.sprint, wish.alert, me.loop = true, true, nil
			walk.to(me, post)
			return
		end
		purposes.escape = purposes.repel
	end
	if not (me.now - threat.last < style.survivor.wary and loop(me, style, threat, wish)) then
		flee(me, style, threat.at)
	end
end

local function keep_away(me: Bot, style: mind.Style): boolean
	local hazard = world.nearest({ side = "foes", tag = "hazard", radius = style.survivor.shy, seen = true })
	if hazard then
		flee(me, style, hazard.pos)
	end
	-- It keeps on for its refuge a while, or it would dither at the edge of any danger.
	return me.now < (me.wary_until or 0)
end

local function heal(me: Bot, style: mind.Style, wish: mind.Wish): boolean
	local body, taste = me.body, style.survivor
	if body.hp < body.max_hp * taste.hurt then
		local supplies = world.nearest({ layer = "shot", tag = "healing", radius = taste.care, seen = true })
		if supplies then
			walk.to(me, supplies.pos)
			return true
		end
	end
	if me.now >= (me.tend_at or 0) and abilities.can(me, "heal") then
		for _, ally in world.find({ side = "allies", tag = "fighter", radius = taste.care, seen = true }) do
			if ally.hp < ally.max_hp * taste.hurt then
				local at = ally.pos
				wish.purposes.heal = { entity = ally, at = at }
				-- At a walk it would never catch up.
				wish.sprint = vector.magnitude(at - me.at) > taste.shy and body:get("stamina") > style.rested
				walk.to(me, at)
				return true
			end
		end
		me.tend_at = me.now + style.survey
	end
	return false
end

--- The nearest by path that it can reach, that no one else works on and that no Killer was near.
local function choose_objective(me: Bot, style: mind.Style, foes: { Sighting }): Entity?
	return lists.best(mind.objectives(me, style), function(objective: Entity): number?
		local at = objective.pos
		for _, foe in foes do
			if vector.magnitude(foe.at - at) < style.survivor.fear then
				return nil
			end
		end
		local free = objective.alive and not mind.is_busy(me, style, objective)
		local distance = if free then world.route_length(me.body, at) else nil
		return distance and -distance
	end)
end

local function work(me: Bot, style: mind.Style, foes: { Sighting }, wish: mind.Wish): boolean
	local objective: Entity? = me.objective
	local stands = objective and objective.alive
	if stands and me.held.interact and me.destination == nil then
		me.choose_at = math.max(me.choose_at, me.now + style.survey)
	elseif me.now >= (me.choose_at or 0) or objective and not stands then
		objective = choose_objective(me, style, foes)
		me.objective, me.choose_at = objective, me.now + style.survey
	end
	local tool = objective and me.body:attachment("work")
	if not (objective and tool) then
		return false
	end
	local goal = { entity = objective, at = objective.pos }
	wish.interact = vector.magnitude(goal.at - me.at) < tool.range
	wish.purposes.objective, wish.purposes.watch = goal, goal
	walk.to(me, if wish.interact then nil else goal.at)
	return true
end

return function(me: Bot, style: mind.Style, foes: { Sighting }, wish: mind.Wish)
	calls.listen(me, style, wish)
	local threat = foes[1]
	if threat and threat.distance < style.survivor.fear then
		face_threat(me, style, threat, wish)
		return
	end
	me.loop = nil
	local busy = keep_away(me, style) or heal(me, style, wish) or calls.answer(me, style, wish)
	if not (busy or work(me, style, foes, wish)) then
		walk.wander(me, style)
	end
end
