--!strict
-- A bot made only of the library's parts. It does what is set on its body as "plan", about the nearest foe it knows.

local abilities = require("@scripts/bots/abilities")
local kite = require("@scripts/bots/kite")
local level = require("@scripts/bots/level")
local senses = require("@scripts/bots/senses")
local walk = require("@scripts/bots/walk")

local pilot = {}

function pilot.start(self: Seat)
	senses.forget(self.state)
end

function pilot.think(self: Seat)
	local me, body, style = self.state, self.entity, level(self)
	if not body then
		return
	end
	me.seat, me.body, me.at, me.now = self, body, body.pos, world.time
	local foe: senses.Sighting? = senses.perceive(me, style, self.params.signs, 0)[1]
	local plan = body:get("plan")
	if plan == "kite" then
		self.movement = kite(body, style)
	elseif plan == "wander" then
		walk.wander(me, style)
	elseif plan == "attack" then
		abilities.use(me, style, { attack = foe :: any })
	elseif foe and plan == "chase" then
		walk.chase(me, style, foe)
	elseif foe and plan == "flee" then
		walk.flee(me, style, foe.at, 400)
	else
		walk.to(me, nil)
	end
end

return pilot
