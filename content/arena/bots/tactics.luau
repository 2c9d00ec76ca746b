--!strict
-- What a bot does about its own abilities and its foes', after its side has decided where to go.
--
-- A Killer's purposes: "scout", with no prey; "stalk", for prey that is not in view; "guard", for an objective with no
-- fixture of its own near; "travel", for a portal that is much nearer to its prey than it is.
-- A survivor's: "dodge", for a Killer who is winding up at it; "protect", for the ally nearest a Killer; "recover",
-- when it is hurt and alone.

local abilities = require("@scripts/bots/abilities")
local senses = require("@scripts/bots/senses")
local vectors = require("@scripts/vectors")
local walk = require("@scripts/bots/walk")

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

type Wish = { purposes: abilities.Purposes, sprint: boolean, work: boolean }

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

local function killer(seat: Seat, body: Entity, params: Params, foes: { Sighting }, purposes: abilities.Purposes)
	local blow: Attachment? = seat.state.ability
	local swinging = blow and blow.winding and blow.def.hint.purpose == "attack"
	local feints = swinging
		and is_wasted(blow :: Attachment, purposes.attack, params.slack)
		and random.chance(params.feints)
	seat:hold("cancel_windup", feints == true)

	local prey = foes[1]
	if not prey then
		purposes.scout = target(body)
	elseif not prey.seen then
		purposes.stalk = prey
	end
	if prey and prey.distance > params.shortcut then
		local reach = prey.distance - params.shortcut
		local portal = world.nearest({ at = prey.at, side = "allies", tag = "portal", radius = reach })
		purposes.travel = portal and target(portal)
	end
	if abilities.can(body, "guard") then
		local objective = world.nearest({ tag = "objective", radius = body.sight, seen = true })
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

local function face(seat: Seat, body: Entity, params: Params, threat: Sighting, wish: Wish)
	local foe = threat.entity
	if is_winding_up(foe) and world.nearest({ at = threat.at, side = "allies", tag = "fighter" }) == body then
		wish.purposes.dodge = threat
	end
	local victim = world.nearest({ at = threat.at, side = "allies", tag = "fighter", radius = params.danger })
	wish.purposes.protect = victim and target(victim)

	if world.nearest({ layer = "shot", side = "foes", tag = "lane", radius = params.sidestep }) then
		local across = vec(-foe.facing.y, foe.facing.x)
		local way = if vector.dot(across, body.pos - threat.at) < 0 then -across else across
		local to = body.pos + way * params.sidestep * 2
		walk.to(seat, if world.ray(body.pos, to, body.radius) then body.pos * 2 - to else to)
		wish.sprint = true
	end
end

local function survivor(seat: Seat, body: Entity, params: Params, foes: { Sighting }, wish: Wish)
	local threat = foes[1]
	if threat then
		if threat.seen then
			face(seat, body, params, threat, wish)
		end
		return
	end
	wish.purposes.recover = if body.hp < body.max_hp * params.hurt then target(body) else nil
	local fixture, tool =
		world.nearest({ side = "foes", tag = "fixture", radius = params.errand, seen = true }), body:attachment("work")
	if fixture and tool then
		wish.work = vectors.distance(fixture.pos, body.pos) < tool.range
		walk.to(seat, if wish.work then nil else fixture.pos)
	end
end

return function(seat: Seat, body: Entity, params: Params, foes: { Sighting }, wish: Wish)
	if body.team == "killer" then
		killer(seat, body, params, foes, wish.purposes)
	else
		survivor(seat, body, params, foes, wish)
	end
end
