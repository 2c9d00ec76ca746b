--!strict
-- What the two sides' bots share.

local abilities = require("@scripts/bots/abilities")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

--- A BotLevel.
export type Style = senses.Style & walk.Style & abilities.Style & {
	--- Seconds between decisions while it knows of no foe.
	ponder: number,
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
		--- From how far it goes to stun a Killer who is after someone else.
		rescue: number,
	},
	killer: {
		--- It sprints at prey within `rush`, and anywhere while it has more stamina than `hoard`.
		rush: number,
		hoard: number,
		--- Prey that sprints from farther than this is getting away.
		outrun: number,
		--- How much nearer another must be for it to leave its prey.
		loyalty: number,
		--- With the clock under `late`, it goes up to `pity` farther for the wounded.
		late: number,
		pity: number,
		--- The odds that it wanders to an objective that it knows.
		patrol: number,
	},
}

--- What a side wants pressed.
export type Wish = { purposes: abilities.Purposes, sprint: boolean, work: boolean }

local mind = {}

--- The standing objectives that the bot has ever had in view.
function mind.objectives(seat: Seat, body: Entity): { Entity }
	local known: { Entity } = seat.state.objectives
	for index = #known, 1, -1 do
		if not known[index].alive then
			table.remove(known, index)
		end
	end
	for _, objective in world.find({ tag = "objective", radius = body.sight, except = known, seen = true }) do
		table.insert(known, objective)
	end
	return known
end

return mind
