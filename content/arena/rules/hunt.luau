--!strict
-- Who plays, how the match begins, and who wins. The teams are "killer" and "survivors", like the outcomes.
--
-- It sets on the match:
--   "roster"    a Member for each seat, in their order. One whose `entity` is not `alive` is dead
--   "starts"    the `world.time` at which the countdown ends
--   "last_man"  once one survivor is left: that `entity`, and `since` when
--
-- It sends the signals "kill" (`victim`, `at`) and "last_man" (the survivor). To end the match with its results and
-- coins, use `world.match:send("conclude", outcome)`.

local grant = require("@scripts/grants")
local lists = require("@scripts/lists")
local places = require("./places")

export type Member = { seat: Seat, entity: Entity, character: string, team: string }

local TRIES = 12

local hunt = {}

local function has_tag(id: string, tag: string): boolean
	return table.find(content.get(id).tags or {}, tag) ~= nil
end

--- Adds bots until `wanted` seats have a character with `tag`, repeating none until all have been dealt.
local function seat_bots(tag: string, wanted: number)
	local taken: { string } = {}
	for _, seat in world.seats do
		local character = seat.character :: string
		if (tag == "killer") == has_tag(character, "killer") then
			table.insert(taken, character)
		end
	end
	local all = content.list({ kind = "Character", tag = tag })
	local deck: { Def } = {}
	for _, def in lists.shuffle(table.clone(all), random.spawns) do
		if not table.find(taken, def.id) then
			table.insert(deck, def)
		end
	end
	for _ = #taken + 1, wanted do
		deck = if #deck > 0 then deck else lists.shuffle(table.clone(all), random.spawns)
		world.add_seat({ character = assert(table.remove(deck), `no Character has the tag "{tag}"`) })
	end
end

local function fill_seats(params: any)
	local survivors = world.options.survivors or params.survivors
	local allowed = type(survivors) == "number" and survivors == math.clamp(survivors // 1, params.fewest, params.most)
	assert(allowed, `there must be from {params.fewest} to {params.most} survivors, not {survivors}`)
	for _, seat in world.seats do
		local id = seat.character :: string
		assert(has_tag(id, "killer") or has_tag(id, "survivor"), `{id} has neither the tag "survivor" nor "killer"`)
	end
	seat_bots("survivor", survivors)
	seat_bots("killer", 1)
end

function hunt.start(self: Entity)
	local params = self.params
	fill_seats(params)
	local lair = places.away_from({ world.size / 2 }, TRIES)
	local roster: { Member } = {}
	for _, seat in world.seats do
		local character = seat.character :: string
		local team = if has_tag(character, "killer") then "killer" else "survivors"
		local at = if team == "killer" then lair else places.away_from({ lair }, TRIES, params.head_start)
		local entity = world.spawn(character, { at = at, team = team })
		seat.entity = entity
		grant(self, entity, params.kits[team])
		if params.countdown > 0 then
			entity:attach("frozen", { duration = params.countdown })
		end
		table.insert(roster, { seat = seat, entity = entity, character = character, team = team })
	end
	self:set("roster", roster)
	self:set("starts", params.countdown)
	for number = 0, math.floor(params.countdown) do
		self:after(params.countdown - number, "count", number)
	end
end

function hunt.count(_self: Entity, number: number)
	world.show(if number > 0 then "countdown" else "hunt_begins", { text = if number > 0 then number else nil })
end

local function living(team: string): { Entity }
	local found = {}
	for _, fighter in world.find({ tag = "fighter" }) do
		if fighter.team == team then
			table.insert(found, fighter)
		end
	end
	return found
end

local function last_man_standing(self: Entity, survivor: Entity)
	self:set("last_man", { entity = survivor, since = world.time })
	for _, fighter in world.find({ tag = "fighter" }) do
		fighter:attach("revealed")
	end
	world.set_metric("last_man", 1)
	world.show("last_man_standing")
	world.signal("last_man", survivor)
end

function hunt.any_died(self: Entity, hit: Hit)
	local victim = hit.victim
	if victim.alive or not victim:is("fighter") then
		return
	end
	local side = victim.team :: string
	local left = living(side)
	if side == "survivors" then
		-- Two can fall on one tick, and each then finds the same one left.
		if #left == 1 and not self:get("last_man") then
			last_man_standing(self, left[1])
		end
		world.signal("kill", { victim = victim, at = victim.pos })
	end
	if #left == 0 then
		-- A tick later, when every script has heard of this death.
		self:after(0, "decide", if side == "killer" then "survivors" else "killer")
	end
end

function hunt.decide(self: Entity, outcome: string)
	if not world.outcome then
		self:send("conclude", outcome)
	end
end

function hunt.time_up(self: Entity)
	hunt.decide(self, if #living("survivors") > 0 then "survivors" else "killer")
end

function hunt.conclude(_self: Entity, outcome: string)
	world.finish(outcome)
end

return hunt
