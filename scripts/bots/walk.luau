--!strict
-- Ways for a bot to get about. Each is called at every think for as long as it is wanted, and only sets its seat's
-- `destination`: the engine finds the way. They keep their plan in its `walk`.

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

type Bot = senses.Bot
type Plan = { kind: string, to: vector?, due: number?, trail: number?, from: vector? }

local walk = {}

local function plan_for(me: Bot, kind: string): Plan
	if not me.walk or me.walk.kind ~= kind then
		me.walk = { kind = kind }
	end
	return me.walk
end

local function head_for(me: Bot, plan: Plan, to: vector?)
	plan.to, plan.due = to, nil
	if to ~= me.destination then
		me.destination, me.seat.destination = to, to
	end
end

--- `travel` tells of the last tick, so it counts only for a destination from an earlier think.
local function has_arrived(me: Bot, plan: Plan): boolean
	return plan.to == nil or me.body.travel == "arrived"
end

--- Goes to a point, or with nil stands still.
function walk.to(me: Bot, to: vector?)
	head_for(me, plan_for(me, "to"), to)
end

--- Goes to a random free cell, or to wherever `choose` says, waits a moment, and picks again.
function walk.wander(me: Bot, style: Style, choose: (() -> vector?)?)
	local plan = plan_for(me, "wander")
	if plan.to and has_arrived(me, plan) then
		head_for(me, plan, nil)
		plan.due = me.now + style.linger
	elseif not plan.to and me.now >= (plan.due or 0) then
		head_for(me, plan, choose and choose() or random.spot(me.body))
	end
end

--- Runs from `threat` by path distance, and away from dead ends. The search is dear, so it is made again only for news.
function walk.flee(me: Bot, style: Style, threat: vector, range: number)
	local plan = plan_for(me, "flee")
	if not plan.due or threat ~= plan.from and (me.now >= plan.due or plan.to and has_arrived(me, plan)) then
		head_for(me, plan, world.flee(me.body, { threat }, range))
		plan.due, plan.from = me.now + style.rethink, threat
	end
end

--- Where a foe will be in `seconds`, short of any wall.
local function ahead_of(foe: senses.Sighting, seconds: number, radius: number): vector
	local to = foe.at + foe.velocity * seconds
	local wall = world.ray(foe.at, to, radius)
	return if wall then wall.at else to
end

--- Chases a foe, up to its edge, while there is news of it. Then follows its trail, and searches round the end of that.
function walk.chase(me: Bot, style: Style, foe: senses.Sighting)
	local plan, radius = plan_for(me, "chase"), me.body.radius
	if foe.last == me.now then
		local to = ahead_of(foe, style.lead, radius)
		-- What can be seen across may still have to be walked round.
		local short = if foe.seen and not world.ray(me.at, to) then radius + foe.entity.radius else 0
		local way = vectors.distance(me.at, to) - short
		head_for(me, plan, if way > 0 then me.at + vectors.unit(to - me.at) * way else nil)
	elseif plan.trail ~= foe.last then
		plan.trail = foe.last
		head_for(me, plan, ahead_of(foe, style.guess, radius))
	elseif has_arrived(me, plan) then
		head_for(me, plan, random.spot(me.at + foe.velocity * style.guess, style.search, radius))
	end
end

return walk
