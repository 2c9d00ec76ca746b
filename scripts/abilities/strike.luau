--!strict
-- A blow that deals `damage` to every foe in a sector as long as `range`. The sector is drawn during the windup.
--
-- params: `shape`, the id of a Zone with `motion: Follow`, whose look's `arc` is also the blow's; `only`, a tag that a
-- foe must have; `applies` to each foe and `miss` to the carrier, grants as in @scripts/grants; `effect`, the id of
-- an Effect that is shown along the blow.

local grant = require("../grants")

local strike = {}

function strike.before_cast(self: Attachment)
	self:spawn(self.params.shape, { stats = { radius = self.range } })
	self:every(0, "fade")
end

-- A windup can be cancelled, so the shape can't just be given a `duration`.
function strike.fade(self: Attachment)
	if not self.winding then
		self:cancel("fade")
		for _, shape in self:made() do
			shape:remove()
		end
	end
end

function strike.cast(self: Attachment, power: number)
	local params, at, range = self.params, self.pos, self.range
	local arc = math.rad(content.get(params.shape).look.arc)
	local foes = world.find({ side = "foes", tag = params.only, radius = range, arc = arc, seen = true })
	world.show(params.effect, { at = at, to = at + self.facing * range, radius = range })
	for _, foe in foes do
		foe:hurt(self.damage * power)
		grant(self, foe, params.applies)
	end
	if #foes == 0 then
		grant(self, self.owner, params.miss)
	end
end

return strike
