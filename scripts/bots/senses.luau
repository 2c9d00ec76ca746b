--!strict
-- What a bot knows of its foes: whom it sees and hears, whose footprints it finds, who is given away, and what it
-- remembers of them.

--- A bot's `state`. The game fills these in as it starts to think, so that no part need ask the engine again.
export type Bot = { seat: Seat, body: Entity, at: vector, now: number, [string]: any }

export type Style = {
	--- Seconds from first noticing a foe to acting on it.
	reaction: number,
	--- Seconds for which it remembers one.
	memory: number,
	--- From how far it hears a noise, through walls.
	hearing: number,
}

--- The words by which a game marks its entities.
export type Signs = {
	--- The tag of the foes that matter.
	foe: string,
	--- The tag of those that it overlooks, even in plain view.
	hidden: string,
	--- The tag of an attachment whose "at" gives its carrier away.
	beacon: string,
	--- Keys that are `set` on a foe while it can be heard: running, which also leaves footprints, and being so loud
	--- that it `carries` that many times as far.
	running: string,
	loud: string,
	carries: number,
	--- The tag of those whose running is not heard, and leaves no prints.
	silent: string,
	--- Seconds between looks at beacons, at footprints and at every foe. Between them it attends only to those who were
	--- less than `margin` beyond its sight.
	sweep: number,
	margin: number,
}

--- The last that it knew of one foe.
export type Sighting = {
	entity: Entity,
	at: vector,
	velocity: vector,
	--- From the bot, now.
	distance: number,
	--- How fast the gap was shrinking.
	closing: number,
	--- Whether it is in view now.
	seen: boolean,
	--- When it was first and last noticed.
	first: number,
	last: number,
}

--- It stands for a mark on the ground, so the bot learns nothing from it until it is in view.
type Print = { entity: Entity, at: vector, velocity: vector, time: number }

local senses = {}

--- Notes that `foe` is `at` a place now, as a game may for a bot that it lets know more.
function senses.note(me: Bot, foe: Entity, at: vector, seen: boolean): Sighting
	local now, distance = me.now, vector.magnitude(at - me.at)
	local it: Sighting = me.memory[foe] or { entity = foe, at = at, seen = false, first = now, last = now } :: any
	local since = now - it.last
	if it.seen and since > 0 then
		it.velocity, it.closing = (at - it.at) / since, (it.distance - distance) / since
	else
		it.velocity, it.closing = vector.zero, 0
	end
	it.at, it.distance, it.seen, it.last = at, distance, seen, now
	me.memory[foe] = it
	return it
end

--- Call it before the first `perceive`.
function senses.forget(me: Bot)
	me.memory, me.prints, me.steps, me.sweep_at = {}, {}, {}, 0
end

local function lay_print(me: Bot, foe: Entity, at: vector)
	local last: Print? = me.steps[foe]
	if last and last.time == me.now then
		return
	end
	local velocity = if last then (at - last.at) / (me.now - last.time) else vector.zero
	me.steps[foe] = { entity = foe, at = at, velocity = velocity, time = me.now }
	table.insert(me.prints, me.steps[foe])
end

--- Takes news of each foe from the freshest of its footprints in view.
local function read_prints(me: Bot, tracking: number)
	local prints: { Print } = me.prints
	while prints[1] and me.now - prints[1].time > tracking do
		table.remove(prints, 1)
	end
	for index = #prints, 1, -1 do
		local mark = prints[index]
		local known: Sighting? = me.memory[mark.entity]
		local fresh = not known or known.last < mark.time
		if fresh and vector.magnitude(mark.at - me.at) < me.sight and world.sees(me.at, mark.at) then
			local sighting = senses.note(me, mark.entity, mark.at, false)
			sighting.velocity, sighting.last = mark.velocity, mark.time
		end
	end
end

--- Returns whether it sees or hears a foe who is `at` a place.
local function notice(me: Bot, foe: Entity, at: vector, hearing: number, signs: Signs, tracks: boolean): boolean
	local distance = vector.magnitude(at - me.at)
	local seen = distance <= me.sight and me.body:sees(foe)
	local running = not seen and (tracks or distance <= hearing) and foe:get(signs.running)
	running = running and not foe:is(signs.silent)
	if running and tracks then
		lay_print(me, foe, at)
	end
	local heard = running and distance <= hearing
	if not (seen or heard or distance <= hearing * signs.carries and foe:get(signs.loud)) or foe:is(signs.hidden) then
		return false
	end
	senses.note(me, foe, at, seen)
	return true
end

local function sweep(me: Bot, style: Style, signs: Signs, tracking: number)
	me.rivals, me.near = world.find({ of = me.body, side = "foes", tag = signs.foe }), {}
	me.sight, me.sweep_at = me.body.sight, me.now + signs.sweep
	for _, foe: Entity in me.rivals do
		local at = foe.pos
		if vector.magnitude(at - me.at) < math.max(me.sight, style.hearing) + signs.margin then
			table.insert(me.near, foe)
		end
		if not notice(me, foe, at, style.hearing, signs, tracking > 0) then
			local beacon = foe:attachment(signs.beacon)
			local given = beacon and beacon:get("at")
			if given then
				senses.note(me, foe, given, false)
			end
		end
	end
	read_prints(me, tracking)
	for foe: Entity in me.memory do
		if not foe.alive then
			me.memory[foe], me.steps[foe] = nil, nil
		end
	end
end

--- Brings its memory up to date, and returns the foes that it can act on, nearest first. It follows footprints that are
--- up to `tracking` seconds old. It sets `startled` to now if there is a foe that it has yet to react to.
function senses.perceive(me: Bot, style: Style, signs: Signs, tracking: number): { Sighting }
	local now, known = me.now, {}
	if now >= me.sweep_at then
		sweep(me, style, signs, tracking)
	else
		for _, foe: Entity in me.near do
			notice(me, foe, foe.pos, style.hearing, signs, false)
		end
	end
	for _, foe: Entity in me.rivals do
		local sighting: Sighting? = me.memory[foe]
		if not sighting or not foe.alive then
			continue
		end
		sighting.seen = sighting.seen and sighting.last == now
		if now - sighting.last > style.memory then
			me.memory[foe] = nil
		elseif now - sighting.first >= style.reaction then
			sighting.distance = vector.magnitude(sighting.at - me.at)
			table.insert(known, sighting)
		else
			me.startled = now
		end
	end
	if #known > 1 then
		table.sort(known, function(a: Sighting, b: Sighting)
			return a.distance < b.distance
		end)
	end
	return known
end

return senses
