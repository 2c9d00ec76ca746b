--!strict
-- Breaks a dropped pallet within `range`, standing still for the `windup`. It sends the signal "pallet_broken", with
-- `by` and `at`.
--
-- params: `rooted`, the id of the Status that holds its carrier meanwhile.

local crossings = require("./crossings")

local smash = {}

function smash.before_cast(self: Attachment): boolean
	local pallet = crossings.nearest(crossings.all(), "dropped", self.pos, self.range)
	if pallet then
		self.state.at = pallet.at
		if self.windup > 0 then
			self.owner:attach(self.params.rooted, { duration = self.windup })
		end
	end
	return pallet ~= nil
end

function smash.cast(self: Attachment): boolean
	local at: vector? = self.state.at
	-- It may have been pushed away meanwhile.
	if not at or not crossings.nearest({ at }, "dropped", self.pos, self.range) then
		return false
	end
	world.set_tile(at, "x")
	world.show("pallet_broken", { at = at })
	world.add_metric("pallets_broken", 1)
	world.signal("pallet_broken", { by = self.owner, at = at })
	return true
end

return smash
