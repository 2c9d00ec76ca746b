--!strict
-- Ways for a bot to get about. Each is called at every think for as long as it is wanted, and only sets its seat's
-- `destination`: the engine finds the way. They keep their plan in the seat's `state.walk`.

local senses = require("./senses")
local vectors = require("../vectors")

export type Style = {
	--- Seconds that a wanderer waits where it arrives.
	linger: number,
	--- Seconds between looks for a better refuge.
	rethink: number,
	--- Seconds ahead of a foe that it heads for, while it sees it and once it has lost it.
	lead: number,
	guess: number,
	--- How far round a lost foe's trail it searches.
	search: number,
}

type Plan = { kind: string, to: vector?, due: number?, trail: number? }

local walk = {}

local function plan_for(seat: Seat, kind: string): Plan
	local state = seat.state
	if not state.walk or state.walk.kind ~= kind then
		state.walk = { kind = kind }
	end
	return state.walk
end

local function head_for(seat: Seat, plan: Plan, to: vector?)
	plan.to, plan.due = to, nil
	seat.destination = to
end

--- `travel` tells of the last tick, so it counts only for a destination from an earlier think.
local function has_arrived(body: Entity, plan: Plan): boolean
	return plan.to == nil or body.travel == "arrived"
end

--- Goes to a point, or with nil stands still.
function walk.to(seat: Seat, to: vector?)
	head_for(seat, plan_for(seat, "to"), to)
end

--- Goes to a random free cell, or to wherever `choose` says, waits a moment, and picks again.
function walk.wander(seat: Seat, body: Entity, style: Style, choose: (() -> vector?)?)
	local plan = plan_for(seat, "wander")
	if plan.to and has_arrived(body, plan) then
		head_for(seat, plan, nil)
		plan.due = world.time + style.linger
	elseif not plan.to and world.time >= (plan.due or 0) then
		head_for(seat, plan, choose and choose() or random.spot(body))
	end
end

--- Runs from `threats` by path distance, and away from dead ends.
function walk.flee(seat: Seat, body: Entity, style: Style, threats: { Place }, range: number)
	local plan = plan_for(seat, "flee")
	if world.time >= (plan.due or 0) or plan.to and has_arrived(body, plan) then
		head_for(seat, plan, world.flee(body, threats, range))
		plan.due = world.time + style.rethink
	end
end

--- Where a foe will be in `seconds`, short of any wall.
local function ahead_of(foe: senses.Sighting, seconds: number, radius: number): vector
	local to = foe.at + foe.velocity * seconds
	local wall = world.ray(foe.at, to, radius)
	return if wall then wall.at else to
end

--- Chases a foe, up to its edge, while there is news of it. Then follows its trail, and searches round the end of that.
function walk.chase(seat: Seat, body: Entity, style: Style, foe: senses.Sighting)
	local plan = plan_for(seat, "chase")
	if foe.last == world.time then
		local from, to = body.pos, ahead_of(foe, style.lead, body.radius)
		local way = vectors.distance(from, to) - if foe.seen then body.radius + foe.entity.radius else 0
		head_for(seat, plan, if way > 0 then from + vectors.unit(to - from) * way else nil)
	elseif plan.trail ~= foe.last then
		plan.trail = foe.last
		head_for(seat, plan, ahead_of(foe, style.guess, body.radius))
	elseif has_arrived(body, plan) then
		head_for(seat, plan, random.spot(body.pos + foe.velocity * style.guess, style.search, body.radius))
	end
end

return walk
