--!strict
-- What the two sides' bots share.

local abilities = require("@scripts/bots/abilities")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

export type Bot = senses.Bot

--- A BotLevel.
export type Style = senses.Style & walk.Style & abilities.Style & {
	--- Seconds between thinks while no foe is near, and between looks round for objectives.
	ponder: number,
	survey: number,
	--- The stamina at which it stops sprinting, and at which it will again.
	reserve: number,
	rested: number,
	survivor: {
		--- It leaves a Killer within `fear`, sprints from one within `panic`, and looks `refuge` ahead for a way out.
		fear: number,
		panic: number,
		refuge: number,
		--- How far it keeps from a hazard, and the seconds that it keeps going once out of any danger.
		shy: number,
		wary: number,
		--- The share of health under which someone needs healing, and how far it goes to heal or be healed.
		hurt: number,
		care: number,
		--- From how far it goes to stun a Killer who is after someone else, or to shield one with health under `dying`.
		rescue: number,
		dying: number,
		--- From how far it makes for a window or a pallet, if it has this `start` on the Killer.
		loop: number,
		start: number,
		--- It drops a pallet when the Killer is this near to it, and waits this far behind one that is down.
		nerve: number,
		taunt: number,
		--- The odds of overlooking every window and pallet, at each `rethink`.
		blunder: number,
		--- The least seconds between its pings, and from how far it answers one.
		chatter: number,
		answer: number,
	},
	killer: {
		--- It sprints at prey within `rush`, and anywhere while it has more stamina than `hoard`.
		rush: number,
		hoard: number,
		--- Prey that sprints from farther than this is getting away.
		outrun: number,
		--- How fast it takes prey that it has lost to be getting away.
		flight: number,
		--- How much nearer another must be for it to leave its prey.
		loyalty: number,
		--- It goes up to `spite` farther for the wounded, and up to `pity` with the clock under `late`.
		spite: number,
		late: number,
		pity: number,
		--- The odds that it wanders to an objective that it knows.
		patrol: number,
		--- How old a footprint it follows.
		tracking: number,
		--- It breaks a pallet within `notice`, unless the way round to its prey adds less than `detour`.
		notice: number,
		detour: number,
	},
}

--- What a side wants pressed, where it would ping, and whether it must think again at its next turn.
export type Wish = {
	purposes: abilities.Purposes,
	sprint: boolean,
	interact: boolean,
	feint: boolean?,
	ping: vector?,
	alert: boolean,
}

local mind = {}

--- The objectives that the bot has ever had in view, and that stood when it last looked round.
function mind.objectives(me: Bot, style: Style): { Entity }
	local known: { Entity } = me.objectives
	if me.now < (me.survey_at or 0) then
		return known
	end
	me.survey_at = me.now + style.survey
	for index = #known, 1, -1 do
		if not known[index].alive then
			table.remove(known, index)
		end
	end
	for _, objective in world.find({ tag = "objective", radius = me.sight, except = known, seen = true }) do
		table.insert(known, objective)
	end
	return known
end

--- Whether anyone has worked on an objective since the bot last thought.
function mind.is_busy(me: Bot, style: Style, objective: Entity): boolean
	return me.now - (objective:get("worked") or -math.huge) < style.ponder
end

return mind
