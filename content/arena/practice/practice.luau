--!strict
-- Sets the room up as the options say, and keeps everyone alive. The order "arena:reset" restores the fighters and the
-- pallets.
--
-- It sets on the match a "roster" and "starts", as the hunt does, and "dealt": the players' `last` hit and `total`.

local crossings = require("../maps/crossings")
local grant = require("@scripts/grants")
local hunt = require("../rules/hunt")
local loadout = require("../perks/loadout")

export type Options = {
	perks: { string }?,
	--- The character of a bot to spar with, in place of the dummies.
	partner: string?,
	no_cooldowns: boolean?,
	no_hitboxes: boolean?,
}

local practice = {}

local function point(pair: { number }): vector
	return vec(pair[1], pair[2])
end

local function enter(self: Entity, id: string, at: { number }, seat: Seat?): Entity
	local team = if loadout.side(id) == "killer" then "killer" else "survivors"
	local body = world.spawn(id, { at = point(at), team = team, facing = vec(-1, 0) })
	if seat then
		seat.entity = body
	end
	grant(self, body, content.get("hunt").params.kits[team])
	table.insert(self.state.roster, { seat = seat, entity = body, character = id, team = team })
	return body
end

local function stand_dummies(self: Entity, own: string)
	local params, other = self.params, if own == "killer" then "survivors" else "killer"
	for _, dummy in params.dummies do
		-- A Killer has no allies.
		if dummy.foe or own ~= "killer" then
			local body = enter(self, params.bodies[if dummy.foe then other else own], dummy.at)
			body:set("health", dummy.health)
			if dummy.to then
				self:after(0, "pace", { body = body, from = point(dummy.at), to = point(dummy.to) })
			end
		end
	end
end

local function admit(self: Entity, seat: Seat, options: Options): Entity
	local player = enter(self, seat.character :: string, self.params.entrance, seat)
	for _, perk in loadout.fit(options.perks or {}, loadout.side(player.id), loadout.slots()) do
		player:attach(perk)
	end
	if options.no_cooldowns then
		self:every(0, "hurry", player)
	end
	return player
end

function practice.start(self: Entity)
	local params, options: Options = self.params, world.options
	self.state.roster, self.state.tiles, self.state.players = {}, {}, {}
	self:set("starts", 0)
	for index, seat in world.seats do
		self.state.players[index] = admit(self, seat, options)
	end
	if options.partner then
		enter(self, options.partner, params.corner, world.add_seat({ bot = content.get("hunt").bot }))
	else
		stand_dummies(self, self.state.players[1].team)
	end
	self:set("roster", self.state.roster)
	for index, at in crossings.all() do
		self.state.tiles[index] = world.tile(at)
	end
	practice.raise(self)
	practice.restore(self)
end

function practice.pace(self: Entity, walk: { body: Entity, from: vector, to: vector })
	walk.body:go_to(walk.to)
	self:after(self.params.pace, "pace", { body = walk.body, from = walk.to, to = walk.from })
end

function practice.hurry(self: Entity, player: Entity)
	for _, ability in player:attachments("ability") do
		ability.cooling = math.min(ability.cooling, self.params.brief)
	end
end

function practice.raise(self: Entity)
	world.spawn("objective", { at = point(self.params.objective) })
end

function practice.signal(self: Entity, name: string)
	if name == "objective" then
		self:after(self.params.pace, "raise")
	end
end

function practice.restore(self: Entity)
	for _, member: hunt.Member in self.state.roster do
		local body = member.entity
		body.hp = body.max_hp * (body:get("health") or 1)
		for _, status in body:attachments("status") do
			status:remove()
		end
		for _, carried in body:attachments() do
			carried.cooling = 0
			carried:send("regain", (body :: any).stamina)
		end
	end
	for index, at in crossings.all() do
		world.set_tile(at, self.state.tiles[index])
	end
	self:set("dealt", { last = 0, total = 0 })
end

function practice.any_order(self: Entity, seat: Seat, name: string)
	if name == "arena:reset" and seat.entity then
		practice.reset(self, seat)
	end
end

function practice.reset(self: Entity, seat: Seat)
	practice.restore(self)
	world.show("refreshed", { at = (seat.entity :: Entity).pos })
end

function practice.any_damaged(self: Entity, hit: Hit)
	if hit.attacker and table.find(self.state.players, hit.attacker) then
		local dealt, blow = self:get("dealt"), hit.weapon and hit.weapon:is("ability")
		self:set("dealt", { last = if blow then hit.amount else dealt.last, total = dealt.total + hit.amount })
	end
end

function practice.any_died(_self: Entity, hit: Hit)
	local victim = hit.victim
	if victim:is("fighter") and not victim.alive then
		victim.hp = victim.max_hp
		world.show("refreshed", { at = victim.pos })
	end
end

return practice
