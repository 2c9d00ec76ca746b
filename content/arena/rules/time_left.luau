--!strict
-- The seconds on the clock, for rules, bots and screens alike. A mode with no clock has all the time in the world.

return function(): number
	local match = world.match
	local ends = match:get("ends")
	return if ends then math.max(ends - math.max(world.time, match:get("starts")), 0) else math.huge
end
