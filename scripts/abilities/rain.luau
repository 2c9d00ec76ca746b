--!strict
-- Drops `count` zones on foes within `range`, or with no range, where its carrier stands.
-- Each takes the weapon's `damage`, `radius` and `speed`, and its `duration` if it has one.
--
-- params: `zone`, the id of a Zone; `scatter`, how far all but the first may miss by; `warning`, the id of a Zone that
-- marks the spot first, for its own `duration`; `effect`, the id of an Effect that is shown as it lands.

local foes = require("../foes")
local made = require("../made")
local numbers = require("../numbers")
local show = require("../show")
local vectors = require("../vectors")

type Drop = { at: vector, power: number }

local rain = {}

rain.start = made.outlast

function rain.cast(self: Attachment, power: number)
	local params = self.params
	for index = 1, numbers.whole(self.count) do
		local foe = if self.range > 0 then foes.any(self, self.range) else nil
		local miss = if index > 1 then random.direction() * random.number(params.scatter or 0) else vector.zero
		local drop = { at = (if foe then foe.pos else self.pos) + miss, power = power }
		if params.warning then
			local warning = self:spawn(params.warning, { at = drop.at, stats = { radius = self.radius } })
			-- One with no time of its own would otherwise stay for ever.
			warning.remaining = warning.duration
			self:after(warning.duration, "land", drop)
		else
			rain.land(self, drop)
		end
	end
end

function rain.land(self: Attachment, drop: Drop)
	local params = self.params
	local stats: { [string]: number } = { damage = self.damage * drop.power, radius = self.radius, speed = self.speed }
	if self.duration > 0 then
		stats.duration = self.duration
	end
	self:spawn(params.zone, { at = drop.at, facing = vectors.unit(drop.at - self.pos), stats = stats })
	show(params.effect, { at = drop.at, radius = self.radius })
end

return rain
