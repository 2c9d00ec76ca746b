--!strict
-- Comparing and counting as on paper. In a computer, ten tenths add up to a little under 1.

--- The share of a number that may be rounding error.
local SLACK = 1e-13

--- A difference is rounded to this many parts of 1, if it is that but for rounding error.
local PARTS = 1e9

local numbers = {}

--- Whether `value` is at least `mark`, or falls short only by rounding.
function numbers.reaches(value: number, mark: number): boolean
	return value >= mark - math.abs(mark) * SLACK
end

--- `a - b`, without the rounding error that is left when most of a large number is taken away.
function numbers.minus(a: number, b: number): number
	local rounded = math.round((a - b) * PARTS) / PARTS
	return if math.abs(rounded - (a - b)) <= math.abs(a) * SLACK then rounded else a - b
end

--- How many whole things there are in `count`.
function numbers.whole(count: number): number
	return math.floor(count + math.abs(count) * SLACK)
end

return numbers
