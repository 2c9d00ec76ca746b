--!strict
-- The effigy is chosen as the windup begins, and stirs. Pulling it down in time foils the journey.

local grant = require("@scripts/grants")
local lists = require("@scripts/lists")
local vectors = require("@scripts/vectors")

local possess = {}

function possess.before_cast(self: Attachment): boolean
	local effigy = lists.best(world.find({ side = "allies", tag = self.params.into }), function(it: Entity): number?
		return vector.dot(vectors.unit(it.pos - self.pos), self.facing)
	end)
	self.state.effigy = effigy
	if effigy then
		world.show(self.params.warning, { at = effigy.pos })
		world.show(self.params.warning, { at = self.pos })
	end
	return effigy ~= nil
end

function possess.cast(self: Attachment)
	local params, effigy: Entity? = self.params, self.state.effigy
	if effigy and effigy.alive then
		world.show(params.effect, { at = self.pos })
		world.show(params.effect, { at = effigy.pos })
		self.owner.pos = effigy.pos
		effigy:remove()
		grant(self, self.owner, params.applies)
	end
end

return possess
