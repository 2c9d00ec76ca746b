--!strict
-- What a pickup does for whoever takes it.
--
-- params, each optional: `heals`, health; `gold`; `draws`, the id of pickups that all fly to the taker; `smites`, how
-- far round it all but bosses and elites die; `signal`, a name to send.
-- A foe that takes one can be healed by it, and gets nothing else. It leaves one with a `signal` where it lies.

local run = require("../run")

local pickup = {}

function pickup.touch(self: Entity, taker: Entity): boolean
	local params = self.params
	if not run.is_ally(taker) then
		if params.heals and not params.signal then
			taker:heal(params.heals)
		end
		return not params.signal
	end
	if params.heals then
		world.show("hero_healed", { at = taker.pos, text = math.round(taker:heal(params.heals)) })
		world.add_metric("meals", 1)
	end
	if params.gold then
		run.earn(params.gold, taker)
	end
	if params.draws then
		for _, other in world.find({ layer = "pickup", id = params.draws }) do
			other.target = taker
		end
	end
	if params.smites then
		for _, foe in world.find({ of = taker, side = "foes", radius = params.smites }) do
			if not foe:is("chest_bearer") and not foe:is("long_boss") then
				foe.hp = 0
			end
		end
	end
	if params.signal then
		world.signal(params.signal)
	end
	return true
end

return pickup
