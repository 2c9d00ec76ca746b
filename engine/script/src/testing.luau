--!strict
-- The `test` of a test file. A case is a coroutine, which yields whenever the match must move.

type Host = { [string]: (...any) -> ...any }

local host: Host, cases: { any }, tick_rate: number = ...

local test: { [string]: any } = { input = host.input, shown = host.shown }

local function describe(value: any, depth: number): string
	if type(value) == "string" then
		return `"{value}"`
	elseif type(value) ~= "table" or depth == 0 then
		return tostring(value)
	end
	local parts = {}
	for key, item in value do
		table.insert(parts, (if #value > 0 then "" else `{key} = `) .. describe(item, depth - 1))
	end
	return "{" .. table.concat(parts, ", ") .. "}"
end

local function same(a: any, b: any): boolean
	if a == b or type(a) ~= "table" or type(b) ~= "table" then
		return a == b
	end
	for key, item in a do
		if not same(item, b[key]) then
			return false
		end
	end
	for key in b do
		if a[key] == nil then
			return false
		end
	end
	return true
end

function test.case(name: string, scene: any, run: any)
	if run == nil then
		scene, run = nil, scene
	end
	if type(name) ~= "string" or type(run) ~= "function" then
		error("write `test.case(name, function)` or `test.case(name, scene, function)`", 2)
	end
	table.insert(cases, { name, scene, run })
end

function test.step(ticks: number?)
	host.step(ticks or 1)
	coroutine.yield()
end

function test.play(seconds: number)
	test.step(math.round(seconds * tick_rate))
end

function test.wait(condition: () -> any, seconds: number?): any
	for _ = 0, (seconds or 10) * tick_rate do
		local result = condition()
		if result then
			return result
		end
		test.step()
	end
	error(`this did not happen within {seconds or 10} seconds`, 2)
end

function test.answer(option: number, seat: any, number: number?)
	host.answer(seat or world.seats[1], option, number)
	test.step()
end

function test.order(name: string, data: any, seat: any)
	host.order(seat or world.seats[1], name, data)
	test.step()
end

local function look(seat: any, label: string?): any
	host.look(seat, label)
	local reply = coroutine.yield()
	if type(reply) == "string" then
		error(reply, 3)
	end
	return reply
end

function test.draw(seat: any): { string }
	return (look(seat))
end

function test.press(label: string, seat: any)
	if not look(seat, label) then
		error(`no button shows "{label}": the screens show {describe(test.draw(seat), 1)}`, 2)
	end
end

function test.type(keys: string, seat: any)
	host.type(seat, keys)
	local failure = coroutine.yield()
	if failure then
		error(failure, 2)
	end
end

function test.balance(bands: { [string]: { number } }, runs: number?, seconds: number?): any
	for name, band in bands do
		if type(band) ~= "table" or type(band[1]) ~= "number" or type(band[2]) ~= "number" or band[1] > band[2] then
			error(`write the band of {name} as \{ lowest, highest }`, 2)
		end
	end
	host.sim(runs or 100, seconds or 3600)
	local metrics = coroutine.yield()
	if type(metrics) == "string" then
		error(metrics, 2)
	end
	local misses = {}
	for name, band in bands do
		local figure = metrics[name]
		if not figure then
			table.insert(misses, `no match recorded a metric "{name}"`)
		elseif figure.mean < band[1] or figure.mean > band[2] then
			local found = string.format("%.4g (95%%: %.4g to %.4g)", figure.mean, figure.low, figure.high)
			table.insert(misses, `{name} is {found}, outside its band of {band[1]} to {band[2]}`)
		end
	end
	if #misses > 0 then
		table.sort(misses)
		error(table.concat(misses, "; "), 2)
	end
	return metrics
end

function test.equal(actual: any, expected: any)
	if not same(actual, expected) then
		error(`expected {describe(expected, 3)}, but got {describe(actual, 3)}`, 2)
	end
end

function test.near(actual: any, expected: any, within: number?)
	local apart = actual - expected
	local close = (if type(apart) == "number" then math.abs(apart) else vector.magnitude(apart)) <= (within or 0.001)
	if not close then
		error(`expected {expected} ± {within or 0.001}, but got {actual}`, 2)
	end
end

return table.freeze(test)
