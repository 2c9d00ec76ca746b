--!strict
-- What a bot knows of its foes: whom it sees and hears, who is given away, and what it remembers of them.

export type Style = {
	--- Seconds from first noticing a foe to acting on it.
	reaction: number,
	--- Seconds for which it remembers one.
	memory: number,
	--- From how far it hears a noisy foe, through walls.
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
	--- Keys that are `set` on a foe while it can be heard.
	noises: { string },
	--- The tag of those that it never hears.
	silent: string,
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

export type Memory = { [Entity]: Sighting }

local senses = {}

local function noisy(foe: Entity, signs: Signs): boolean
	for _, key in signs.noises do
		if foe:get(key) then
			return not foe:is(signs.silent)
		end
	end
	return false
end

--- Where `foe` seems to be, if anything tells, and whether it is in view. Nothing beyond `reach` is seen or heard.
local function notice(
	body: Entity,
	foe: Entity,
	reach: number,
	from: vector,
	style: Style,
	signs: Signs
): (vector?, boolean)
	local at = foe.pos
	local distance = vector.magnitude(at - from)
	if distance <= reach and not foe:is(signs.hidden) then
		local seen = body:sees(foe)
		if seen or distance <= style.hearing and noisy(foe, signs) then
			return at, seen
		end
	end
	local beacon = foe:attachment(signs.beacon)
	return if beacon then beacon:get("at") else nil, false
end

--- Notes that `foe` is `at` a place now, as a game may for a bot that it lets know more.
function senses.note(memory: Memory, foe: Entity, at: vector, from: vector, seen: boolean): Sighting
	local now, distance, old = world.time, vector.magnitude(at - from), memory[foe]
	local new = {
		entity = foe,
		at = at,
		velocity = vector.zero,
		distance = distance,
		closing = 0,
		seen = seen,
		first = now,
		last = now,
	}
	if old then
		new.first = old.first
		if old.seen and now > old.last then
			new.velocity, new.closing = (at - old.at) / (now - old.last), (old.distance - distance) / (now - old.last)
		end
	end
	memory[foe] = new
	return new
end

--- Brings `memory` up to date, and returns the foes that it can act on, nearest first as they really stand.
function senses.perceive(memory: Memory, body: Entity, style: Style, signs: Signs): { Sighting }
	local from, now, known = body.pos, world.time, {}
	local reach = math.max(body.sight, style.hearing)
	for _, foe in world.find({ of = body, side = "foes", tag = signs.foe }) do
		local at, seen = notice(body, foe, reach, from, style, signs)
		local sighting: Sighting? = if at then senses.note(memory, foe, at, from, seen) else memory[foe]
		if not sighting then
			continue
		elseif now - sighting.last > style.memory then
			memory[foe] = nil
		elseif now - sighting.first >= style.reaction then
			sighting.seen, sighting.distance = seen, vector.magnitude(sighting.at - from)
			table.insert(known, sighting)
		else
			sighting.seen = seen
		end
	end
	return known
end

return senses
