--!strict
-- Dealing a hit that has more to it than damage.

local hits = {}

--- Hurts `victim`, and returns false if a handler refused the hit. Its statuses and knockback are then to be left out.
function hits.land(victim: Entity, amount: number): boolean
	return amount <= 0 or victim:hurt(amount) > 0 or victim.damage_taken == 0 or victim.max_hp == 0
end

return hits
