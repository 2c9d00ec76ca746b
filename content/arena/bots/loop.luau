--!strict
-- How a survivor plays windows and pallets: it makes for one that it can reach first, crosses, drops it on the Killer
-- if it can be dropped, and gets its breath back on the far side until the Killer comes over or round.

local crossings = require("../maps/crossings")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

type Bot = mind.Bot
type Sighting = senses.Sighting

--- `way` leads to the safe side.
type Plan = crossings.Crossing

--- In tiles from the middle of a crossing: where it stands to drop a pallet, from where the shortest way on is through
--- the gap, and how near a Killer is who has got in.
local STAND, MOUTH, INSIDE = 1.3, 2.2, 0.6

local function choose(me: Bot, style: mind.Style, threat: Sighting): Plan?
	local taste, side = style.survivor, world.tile_size
	local best: Plan?, nearest = nil, taste.loop
	for _, crossing: Plan in me.crossings do
		local at = crossing.at
		local mine = vector.magnitude(at - me.at)
		if mine >= nearest or vector.magnitude(at - threat.at) - mine < taste.start then
			continue
		end
		local back = crossings.side(crossing, threat.at)
		local kind = crossings.kind(at)
		-- It need not cross one that is between them already.
		local behind = crossings.side(crossing, me.at) ~= back
		if kind and (not behind or kind == "standing" or mine < taste.taunt) then
			local entrance = at + back * (if behind then -side else side)
			local route = world.route_length(me.body, entrance)
			if route and route <= mine + side then
				best, nearest = { at = at, way = -back }, mine
			end
		end
	end
	return best
end

--- Returns false once the plan is no good.
local function follow(me: Bot, style: mind.Style, threat: Sighting, plan: Plan, wish: mind.Wish): boolean
	local taste, side, at, way = style.survivor, world.tile_size, plan.at, plan.way
	local kind, mine, his = crossings.kind(at), vector.magnitude(at - me.at), vector.magnitude(at - threat.at)
	local over = vector.dot(me.at - at, way) > 0
	if kind == "standing" and over and mine < (STAND + 0.3) * side and threat.seen then
		-- It must be let go of between two presses.
		wish.interact = his - threat.closing * style.reaction < taste.nerve and not me.held.interact
	end
	if not kind or vector.dot(threat.at - at, way) > -INSIDE * side or not over and his < mine then
		return false
	elseif not over then
		walk.to(me, at + way * side * if mine < MOUTH * side then STAND else -1)
	elseif kind == "standing" then
		walk.to(me, at + way * side * STAND)
		wish.sprint = mine < side
	elseif threat.entity:is("helpless") or his < side * 2 then
		-- The Killer is stunned, climbing or breaking it, so this is the time to get away.
		return false
	else
		walk.to(me, at + way * taste.taunt)
		wish.sprint = mine < side
	end
	return true
end

--- Returns whether it has a crossing to play. If not, it had better just run.
return function(me: Bot, style: mind.Style, threat: Sighting, wish: mind.Wish): boolean
	if me.loop and follow(me, style, threat, me.loop, wish) then
		return true
	end
	local was_looping = me.loop ~= nil
	me.loop = nil
	if not was_looping and me.now < (me.loop_at or 0) then
		return false
	end
	me.loop_at = me.now + style.rethink / 2
	local plan = if random.chance(style.survivor.blunder) then nil else choose(me, style, threat)
	me.loop = if plan and follow(me, style, threat, plan, wish) then plan else nil
	return me.loop ~= nil
end
