--!strict
-- Dealing a hit that has more to it than damage.

local hits = {}

--- Hurts `victim`, and returns false if a handler refused the hit. Its statuses and knockback are then to be left out.
function hits.land(victim: Entity, amount: number): boolean
	return amount <= 0 or victim:try_hurt(amount) ~= nil
end

return hits
