--!strict
-- A survivor's pings, and its answers to the team's. It believes a warning, and takes on any other call that it is the
-- nearest fit bot for. Then it says so, and goes.

local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

type Bot = mind.Bot

--- Near enough to whoever, or wherever, it was called to.
local ARRIVED = 70

local calls = {}

local function is_fit(ally: Entity, style: mind.Style, ping: Entity): boolean
	local seat = ally.seat
	local able = not ping:is("help") or ally.hp > ally.max_hp * style.survivor.dying
	return able and ally ~= ping.owner and seat ~= nil and seat.bot ~= nil and not ally:get("chased")
end

local function volunteers(me: Bot, style: mind.Style, ping: Entity): boolean
	-- A person's call is answered from anywhere.
	local caller = ping.owner and ping.owner.seat
	local radius = if caller and caller.bot then style.survivor.answer else nil
	for _, ally in world.find({ at = ping.pos, radius = radius, side = "allies", tag = "fighter" }) do
		if is_fit(ally, style, ping) then
			return ally == me.body and #(ping:get("answers") or {}) == 0
		end
	end
	return false
end

--- Takes in the team's latest ping, if it is new.
function calls.listen(me: Bot, style: mind.Style, wish: mind.Wish)
	local ping: Entity? = world.match:get("ping")
	if not ping or ping == me.heard then
		return
	end
	me.heard, me.quiet_until = ping, me.now + style.survivor.chatter
	if not ping.alive or ping.owner == me.body then
		return
	elseif ping:is("danger") then
		local foe: Entity = ping:get("about")
		if not me.memory[foe] and vector.magnitude(ping.pos - me.at) < style.survivor.answer then
			senses.note(me, foe, ping.pos, false)
		end
	elseif volunteers(me, style, ping) then
		me.call, wish.ping = ping, ping.pos
		if ping:is("work") then
			me.objective, me.choose_at = ping:get("about"), me.now + (ping.remaining or 0)
		end
	end
end

--- Warns of a Killer in view, or calls for help, unless anyone has just spoken.
function calls.warn(me: Bot, threat: senses.Sighting, wish: mind.Wish)
	if threat.seen and me.now >= (me.quiet_until or 0) then
		wish.ping = threat.at
	end
end

--- Goes where it was called to. Work on an objective goes on as usual.
function calls.answer(me: Bot, style: mind.Style, wish: mind.Wish): boolean
	local call: Entity? = me.call
	if not call or not call.alive or call:is("work") then
		me.call = nil
		return false
	end
	local about: Entity? = call:get("about")
	local to = if about and about.alive then about.pos else call.pos
	local distance = vector.magnitude(to - me.at)
	walk.to(me, if distance > ARRIVED then to else nil)
	wish.sprint = distance > ARRIVED * 2 and me.body:get("stamina") > style.rested
	return true
end

return calls
