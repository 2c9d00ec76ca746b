--!strict
-- What a bot does about its own abilities and its foes', after its side has decided where to go.
--
-- A Killer's purposes: "scout", with no prey; "stalk", for prey that is not in view; "guard", for an objective with no
-- fixture of its own near; "travel", for a portal that is much nearer to its prey than it is.
-- A survivor's: "dodge", for a Killer who is winding up at it; "protect", for the ally nearest a Killer; "recover",
-- when it is hurt and alone.

local abilities = require("@scripts/bots/abilities")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local vectors = require("@scripts/vectors")
local walk = require("@scripts/bots/walk")

type Bot = mind.Bot
type Sighting = senses.Sighting

export type Params = {
	--- How far apart it keeps its fixtures, and how much of the way a portal must save.
	spacing: number,
	shortcut: number,
	--- By how much a blow must look like missing for it to feint, and the odds that it then does.
	slack: number,
	feints: number,
	--- How far it goes to pull down a fixture, and to get out of a lane.
	errand: number,
	sidestep: number,
	--- One is in danger this near a Killer, and hurt under this share of health.
	danger: number,
	hurt: number,
}

local function target(entity: Entity): abilities.Target
	return { entity = entity, at = entity.pos }
end

--- Whether the blow that it is winding up can no longer land.
local function is_wasted(blow: Attachment, prey: abilities.Target?, slack: number): boolean
	if not prey or prey.entity.damage_taken == 0 then
		return true
	end
	local gap = vectors.distance(blow.pos, prey.at) - prey.entity.radius - (prey.closing or 0) * (blow.winding or 0)
	return gap > blow.range + slack
end

local function killer(me: Bot, params: Params, prey: Sighting?, wish: mind.Wish)
	local purposes, tool: abilities.Tool? = wish.purposes, me.tool
	if tool and tool.purpose == "attack" and tool.ability.winding then
		wish.feint = is_wasted(tool.ability, purposes.attack, params.slack) and random.chance(params.feints)
	end
	if not prey then
		purposes.scout = { entity = me.body, at = me.at }
	elseif not prey.seen then
		purposes.stalk = prey
	end
	if prey and prey.distance > params.shortcut and abilities.can(me, "travel") then
		local reach = prey.distance - params.shortcut
		local portal = world.nearest({ at = prey.at, side = "allies", tag = "portal", radius = reach })
		purposes.travel = portal and target(portal)
	end
	if abilities.can(me, "guard") then
		local objective = world.nearest({ tag = "objective", radius = me.sight, seen = true })
		local watched = objective and world.nearest({ at = objective.pos, tag = "fixture", radius = params.spacing })
		purposes.guard = if objective and not watched then target(objective) else nil
	end
end

local function is_winding_up(foe: Entity): boolean
	for _, ability in foe:attachments("ability") do
		if ability.winding and ability.damage > 0 then
			return true
		end
	end
	return false
end

local function face(me: Bot, params: Params, threat: Sighting, wish: mind.Wish)
	local foe, body = threat.entity, me.body
	if
		abilities.can(me, "dodge")
		and is_winding_up(foe)
		and world.nearest({ at = threat.at, side = "allies", tag = "fighter" }) == body
	then
		wish.purposes.dodge = threat
	end
	if abilities.can(me, "protect") then
		local victim = world.nearest({ at = threat.at, side = "allies", tag = "fighter", radius = params.danger })
		wish.purposes.protect = victim and target(victim)
	end
	if world.nearest({ layer = "shot", side = "foes", tag = "lane", radius = params.sidestep }) then
		local across = vec(-foe.facing.y, foe.facing.x)
		local way = if vector.dot(across, me.at - threat.at) < 0 then -across else across
		local to = me.at + way * params.sidestep * 2
		walk.to(me, if world.ray(me.at, to, body.radius) then me.at * 2 - to else to)
		wish.sprint, wish.alert = true, true
	end
end

local function at_peace(me: Bot, style: mind.Style, params: Params, wish: mind.Wish)
	local body = me.body
	if abilities.can(me, "recover") and body.hp < body.max_hp * params.hurt then
		wish.purposes.recover = target(body)
	end
	if me.now < (me.errand_at or 0) then
		return
	end
	local fixture = world.nearest({ side = "foes", tag = "fixture", radius = params.errand, seen = true })
	local tool = fixture and body:attachment("work")
	if fixture and tool then
		wish.interact = vectors.distance(fixture.pos, me.at) < tool.range
		walk.to(me, if wish.interact then nil else fixture.pos)
	else
		me.errand_at = me.now + style.survey
	end
end

return function(me: Bot, style: mind.Style, params: Params, foes: { Sighting }, wish: mind.Wish)
	local nearest = foes[1]
	if me.kills then
		killer(me, params, nearest, wish)
	elseif not nearest then
		at_peace(me, style, params, wish)
	elseif nearest.seen then
		face(me, params, nearest, wish)
	end
end
