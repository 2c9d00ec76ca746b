--!strict
-- One bot for both sides: it perceives, lets its side decide, and presses the buttons. While all is calm it sleeps
-- through most of its turns to think.

local abilities = require("@scripts/bots/abilities")
local crossings = require("../maps/crossings")
local killer = require("./killer")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local survivor = require("./survivor")
local tactics = require("./tactics")
local walk = require("@scripts/bots/walk")

--- Less than a tick, so that a sleep of a whole number of turns ends on the last of them.
local EARLY = 0.01
--- Seconds between looks for a new body.
local LIMBO = 1

local bot = {}

--- Lets go before it runs out, and then waits until it has enough to be worth it.
local function has_breath(me: mind.Bot, style: mind.Style): boolean
	me.winded = me.body:get("stamina") < if me.winded then style.rested else style.reserve
	return not me.winded
end

local function hold(me: mind.Bot, action: string, down: boolean)
	if down ~= me.held[action] then
		me.held[action] = down
		me.seat:hold(action, down)
	end
end

--- Starts afresh in another body, or in none. What a bot keeps is copied at every keyframe, so the dead keep nothing.
local function adopt(seat: Seat, body: Entity?)
	local me = seat.state
	local held, tapped = me.held or {}, me.tapped
	table.clear(me)
	me.seat, me.body, me.held, me.tapped, me.wake = seat, body, held, tapped, world.match:get("starts")
	seat.destination = nil
	if body then
		local team, chosen = body.team :: string, world.options.levels
		local level = chosen and chosen[team] or world.bot_level or seat.params.levels[team]
		assert(content.has(level) and content.get(level).kind == "BotLevel", `there is no bot level "{level}"`)
		me.level, me.kills, me.objectives, me.crossings = level, team == "killer", {}, crossings.all()
		senses.forget(me)
	end
end

function bot.start(self: Seat)
	adopt(self, self.entity)
end

function bot.think(self: Seat)
	local me: mind.Bot, now = self.state, world.time
	if now < me.wake then
		return
	end
	local body = self.entity
	if body ~= me.body then
		adopt(self, body)
	end
	if not body then
		me.wake = now + LIMBO
		return
	end
	me.at, me.now = body.pos, now
	local style: mind.Style = content.get(me.level) :: any
	local params = self.params
	local foes = senses.perceive(me, style, params.signs, if me.kills then style.killer.tracking else 0)
	local wish: mind.Wish = { purposes = {}, sprint = false, interact = false, alert = false }
	if me.kills then
		killer(me, style, foes, wish)
	else
		survivor(me, style, foes, wish)
	end
	tactics(me, style, params.tactics, foes, wish)

	abilities.use(me, style, wish.purposes)
	if me.tool and me.tool.purpose == "heal" then
		-- Or it would run over the supplies that it has just put down.
		walk.to(me, nil)
	elseif wish.ping and not me.tapped then
		abilities.tap(me, "ping", wish.ping)
	end
	hold(me, "sprint", wish.sprint and has_breath(me, style))
	hold(me, "interact", wish.interact)
	hold(me, "cancel_windup", wish.feint == true)
	me.wake = if wish.alert or me.startled == now or me.tapped then now else now + style.ponder - EARLY
end

return bot
