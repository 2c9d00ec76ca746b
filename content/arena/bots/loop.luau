--!strict
-- How a survivor plays windows and pallets: it makes for one that it can reach first, crosses, drops it on the Killer
-- if it can be dropped, and gets its breath back on the far side until the Killer comes over or round.

local crossings = require("../maps/crossings")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

type Bot = mind.Bot
type Sighting = senses.Sighting

--- `way` leads to the safe side, and is a tile long.
type Plan = { at: vector, way: vector }

--- In tiles from the middle of a crossing: where it stands to drop a pallet, from where the shortest way on is through
--- the gap, how near a Killer is who has got in, and how near one who is about to.
local STAND, MOUTH, INSIDE, UPON = 1.3, 2.2, 0.6, 2

local function choose(me: Bot, style: mind.Style, threat: Sighting): Plan?
	local taste = style.survivor
	local best: Plan?, nearest = nil, taste.loop
	for _, at: vector in me.crossings do
		local mine = vector.magnitude(at - me.at)
		local first = mine < nearest and vector.magnitude(at - threat.at) - mine >= taste.start
		local crossing = if first then crossings.at(at) else nil
		if not crossing then
			continue
		end
		local side, near = world.tile_size, crossings.side(crossing, me.at)
		local safe = -crossings.side(crossing, threat.at)
		-- Taking up again what it has just given up would have it going to and fro in the gap.
		local stale = me.given_up == at + safe * side and me.now < me.given_up_at + taste.wary
		-- One that is between them already is worth going back to only if it can be dropped.
		if not stale and (near ~= safe or crossing.kind == "standing" or mine < taste.taunt) then
			local route = world.route_length(me.body, at + near * side)
			if route and route <= mine + side then
				best, nearest = { at = at, way = safe * side }, mine
			end
		end
	end
	return best
end

--- Returns false once the plan is no good.
local function follow(me: Bot, style: mind.Style, threat: Sighting, plan: Plan, wish: mind.Wish): boolean
	local taste, at, way = style.survivor, plan.at, plan.way
	local crossing, side = crossings.at(at), vector.magnitude(way)
	if not crossing then
		return false
	end
	local mine, his = vector.magnitude(at - me.at) / side, vector.magnitude(at - threat.at) / side
	local over, standing = vector.dot(me.at - at, way) > 0, crossing.kind == "standing"
	if standing and over and mine < MOUTH and threat.seen then
		-- The button must come up between two presses.
		wish.interact = his * side - threat.closing * style.reaction < taste.nerve and not me.held.interact
	end
	wish.alert = wish.alert or mine < MOUTH * 2
	if vector.dot(threat.at - at, way) > -INSIDE * side * side or not over and his < mine then
		return false
	elseif not over then
		walk.to(me, at + way * if mine < MOUTH then STAND else -1)
	elseif not standing and (his < UPON or his < UPON * 2 and threat.entity:is("helpless")) then
		-- He is climbing it, breaking it or stunned, so this is the time to get away.
		return false
	else
		walk.to(me, at + way * if standing then STAND else taste.taunt / side)
		wish.sprint = mine < 1
	end
	return true
end

--- Returns whether it has a crossing to play. If not, it had better just run.
return function(me: Bot, style: mind.Style, threat: Sighting, wish: mind.Wish): boolean
	if me.loop and follow(me, style, threat, me.loop, wish) then
		return true
	elseif me.loop then
		me.given_up, me.given_up_at, me.loop = me.loop.at + me.loop.way, me.now, nil
	elseif me.now < (me.loop_at or 0) then
		return false
	end
	me.loop_at = me.now + style.rethink / 2
	local plan = if random.chance(style.survivor.blunder) then nil else choose(me, style, threat)
	me.loop = if plan and follow(me, style, threat, plan, wish) then plan else nil
	return me.loop ~= nil
end
