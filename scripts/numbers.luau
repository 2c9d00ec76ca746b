--!strict
-- Comparing and counting as on paper. In a computer, ten tenths add up to a little under 1.

--- The share of a number that may be rounding error.
local SLACK = 1e-13

local numbers = {}

--- Whether `value` is at least `mark`, or falls short only by rounding.
function numbers.reaches(value: number, mark: number): boolean
	return value >= mark - math.abs(mark) * SLACK
end

--- How many whole things there are in `count`.
function numbers.whole(count: number): number
	return math.floor(count + math.abs(count) * SLACK)
end

return numbers
