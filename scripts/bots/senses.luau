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
	--- Keys that are `set` on a foe while it can be heard: running, which also leaves footprints, and being so loud that
	--- it `carries` that many times as far.
	running: string,
	loud: string,
	carries: number,
	--- The tag of those whose running is not heard, and leaves no prints.
	silent: string,
	--- Seconds between looks for new foes and for beacons.
	sweep: number,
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

--- Starts again, as for a new body.
function senses.forget(me: Bot)
	me.memory, me.prints, me.steps, me.sweep_at = {}, {}, {}, 0
end

local function lay_print(me: Bot, foe: Entity, at: vector)
	local last: Print? = me.steps[foe]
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

local function notice(me: Bot, foe: Entity, hearing: number, signs: Signs, tracks: boolean): boolean
	local at = foe.pos
	local distance = vector.magnitude(at - me.at)
	local seen = distance <= me.sight and me.body:sees(foe)
	local running = not seen and (tracks or distance <= hearing) and foe:get(signs.running)
	running = running and not foe:is(signs.silent)
	if running and tracks then
		lay_print(me, foe, at)
	end
	local noticed = seen
		or running and distance <= hearing
		or distance <= hearing * signs.carries and foe:get(signs.loud)
	if not noticed or foe:is(signs.hidden) then
		return false
	end
	senses.note(me, foe, at, seen)
	return true
end

--- Brings its memory up to date, and returns the foes that it can act on, nearest first. It follows footprints that are
--- up to `tracking` seconds old.
function senses.perceive(me: Bot, style: Style, signs: Signs, tracking: number): { Sighting }
	local now, sweeps = me.now, me.now >= me.sweep_at
	if sweeps then
		me.rivals, me.sight, me.sweep_at =
			world.find({ of = me.body, side = "foes", tag = signs.foe }), me.body.sight, now + signs.sweep
	end
	for _, foe: Entity in me.rivals do
		if not notice(me, foe, style.hearing, signs, tracking > 0) then
			local beacon = if sweeps then foe:attachment(signs.beacon) else nil
			local at, old = beacon and beacon:get("at"), me.memory[foe]
			if at then
				senses.note(me, foe, at, false)
			elseif old then
				old.seen = false
			end
		end
	end
	if sweeps then
		read_prints(me, tracking)
	end
	local known = {}
	for _, foe: Entity in me.rivals do
		local sighting: Sighting? = me.memory[foe]
		if sighting and (now - sighting.last > style.memory or not sighting.seen and not foe.alive) then
			me.memory[foe] = nil
		elseif sighting and now - sighting.first >= style.reaction then
			sighting.distance = vector.magnitude(sighting.at - me.at)
			table.insert(known, sighting)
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
