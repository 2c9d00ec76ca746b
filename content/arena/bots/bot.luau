--!strict
-- One bot for both sides: it perceives, lets its side decide, and presses the buttons.

local abilities = require("@scripts/bots/abilities")
local killer = require("./killer")
local mind = require("./mind")
local senses = require("@scripts/bots/senses")
local survivor = require("./survivor")
local tactics = require("./tactics")

local bot = {}

--- Lets go before it runs out, and then waits until it has enough to be worth it.
local function has_breath(state: any, body: Entity, style: mind.Style): boolean
	local stamina = body:get("stamina")
	state.winded = stamina < if state.winded then style.rested else style.reserve
	return not state.winded
end

function bot.start(self: Seat)
	local level = world.bot_level
	assert(not level or content.has(level) and content.get(level).kind == "BotLevel", `there is no bot level "{level}"`)
	local state = self.state
	state.foes, state.objectives, state.starts, state.idle_until = {}, {}, world.match:get("starts"), 0
end

function bot.think(self: Seat)
	local body, params, state = self.entity, self.params, self.state
	local now = world.time
	if not body or now < state.starts then
		return
	end
	local team = body.team :: string
	local style: mind.Style = content.get(world.bot_level or params.levels[team]) :: any
	local foes = senses.perceive(state.foes, body, style, params.signs)
	if #foes == 0 and not state.ability and now < state.idle_until then
		return
	end
	state.idle_until = now + style.ponder

	local wish: mind.Wish = { purposes = {}, sprint = false, work = false }
	if team == "killer" then
		killer(self, body, style, foes, wish)
	else
		survivor(self, body, style, foes, wish)
	end
	tactics(self, body, params.tactics, foes, wish)

	abilities.use(self, body, style, wish.purposes)
	local sprint = wish.sprint and has_breath(state, body, style)
	if sprint ~= state.sprint or wish.work ~= state.work then
		state.sprint, state.work = sprint, wish.work
		self:hold("sprint", sprint)
		self:hold("interact", wish.work)
	end
end

return bot
