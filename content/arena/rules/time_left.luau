--!strict
-- The seconds on the clock, for rules, bots and screens alike.

return function(): number
	local match = world.match
	return math.max(match:get("ends") - math.max(world.time, match:get("starts")), 0)
end
