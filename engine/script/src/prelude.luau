--!strict
-- Runs once in each new VM, before any content. It shapes the standard library into what scripts may
-- use, and holds the parts of the API that are faster in Lua than as calls into Rust.

type Anything = { [any]: any }
type Function = (...any) -> ...any

local host: Anything = ...
local globals: Anything, charge: (number) -> () = host.globals, host.charge
local debug_info, raw_setmetatable, raw_getmetatable = debug.info, setmetatable, getmetatable
local engine = debug_info(1, "s")

for _, name in { "_G", "collectgarbage", "debug", "gcinfo", "getfenv", "loadstring", "newproxy", "require", "setfenv" } do
	globals[name] = nil
end
globals.math.randomseed = nil

-- The meter counts a built-in as one step however long it takes, so the slow ones are wrapped to charge by size.
-- Work up to this much is not worth a charge.
local FREE_WORK = 16
local BYTES_PER_STEP = 4
local COMPARED_PER_STEP = 256

local function price(library: Anything, names: { string }, work: (...any) -> number)
	for _, name in names do
		local built_in = library[name]
		library[name] = function(...)
			local amount = work(...)
			if amount > FREE_WORK then
				charge(amount)
			end
			return built_in(...)
		end
	end
end

local function length(value: any): number
	local kind = type(value)
	if kind == "table" or kind == "string" then
		return rawlen(value)
	end
	return if kind == "number" then #tostring(value) else 0
end

-- How many places there are from `first` to `last`. Left out, they are the ends of the list.
local function span(list: any, first: any, last: any): number
	return (tonumber(last) or length(list)) - (tonumber(first) or 1) + 1
end

-- The work of moving all that follows the place `at`. Nothing moves if that is outside the list.
local function shift(list: any, at: any): number
	local place = tonumber(at) or 0
	return if place >= 1 then (length(list) - place) / 8 else 0
end

price(globals.table, { "clear", "clone", "maxn" }, length)
price(globals.table, { "move" }, span)
price(globals.table, { "concat" }, function(list: any, _, first: any, last: any)
	return span(list, first, last)
end)
price(globals.table, { "create" }, function(count: any)
	return tonumber(count) or 0
end)
price(globals.table, { "sort" }, function(list: any)
	return length(list) * 16
end)
price(globals.table, { "remove" }, shift)
price(globals.table, { "insert" }, function(list: any, at: any, ...: any)
	return if select("#", ...) > 0 then shift(list, at) else 0
end)
price(globals.string, { "gmatch", "gsub", "lower", "reverse", "split", "upper" }, function(text: any)
	return length(text) / BYTES_PER_STEP
end)
price(globals.string, { "rep" }, function(text: any, count: any)
	return length(text) * (tonumber(count) or 0) / 16
end)

local unpack_list = table.unpack

function globals.table.unpack(list: any, first: any, last: any): ...any
	local amount = if type(list) == "table" and not (first or last) then rawlen(list) else span(list, first, last)
	if amount > FREE_WORK then
		charge(amount)
	end
	return unpack_list(list, first, last)
end
globals.unpack = globals.table.unpack

-- A search is charged for how far it went, so that going through a long list or text piece by piece costs its length.
local find_item, find_text, match_text = table.find, string.find, string.match

function globals.table.find(list: any, wanted: any, start: any): number?
	local found = find_item(list, wanted, start)
	local amount = (found or rawlen(list)) - (start or 1)
	if amount > FREE_WORK then
		charge(amount)
	end
	return found
end

local function is_short(text: any): boolean
	return type(text) ~= "string" or #text <= FREE_WORK * BYTES_PER_STEP
end

-- Charges for a search of `text` that gave the results from `first` on, and returns those.
local function searched(text: string, start: any, plain: any, first: number?, ...: any): ...any
	local from = tonumber(start) or 1
	from = math.max(1, if from < 0 then #text + from + 1 else from)
	-- The meter has already counted each place at which a pattern failed.
	local reached = if first then ... elseif plain then #text else from
	local amount = (reached - from) / BYTES_PER_STEP
	if amount > FREE_WORK then
		charge(amount)
	end
	return first, ...
end

function globals.string.find(text: any, pattern: any, start: any, plain: any): ...any
	if is_short(text) then
		return find_text(text, pattern, start, plain)
	end
	local is_plain = plain or type(pattern) ~= "string" or not find_text(pattern, "[%^$*+?.([%%-]")
	if is_plain and not is_short(pattern) then
		-- Nothing interrupts such a search, which may compare all of a long pattern at every place.
		charge(math.max(#text - #pattern, 0) * #pattern / COMPARED_PER_STEP)
	end
	return searched(text, start, is_plain, find_text(text, pattern, start, plain))
end

-- Turns the results of `string.find` into those of `string.match`.
local function matched(text: string, first: number?, last: number?, ...: any): ...any
	if select("#", ...) > 0 then
		return ...
	end
	return if first then string.sub(text, first, last) else nil
end

function globals.string.match(text: any, pattern: any, start: any): ...any
	if is_short(text) then
		return match_text(text, pattern, start)
	end
	return matched(text, globals.string.find(text, pattern, start))
end

-- Processors differ in the bits of a NaN, and in what they make of a number that is too large for an integer.
local pack = string.pack
local NAN = string.unpack(">d", "\x7f\xf8\0\0\0\0\0\0")

function globals.string.pack(format: any, ...: any): string
	local values, at = table.pack(...), 0
	-- The option after an X takes no value.
	for option in string.gmatch(string.gsub(format, "X.", ""), "[bBhHlLjJTiIfdnczs]") do
		at += 1
		local number = tonumber(values[at])
		if number and find_text("fdn", option) then
			values[at] = if number == number then number else NAN
		elseif number and not find_text("czs", option) and not (number >= -2 ^ 63 and number < 2 ^ 63) then
			error(`invalid argument #{at + 1} to 'pack' (integer overflow)`, 2)
		end
	end
	return pack(format, table.unpack(values, 1, values.n))
end

function globals.print(...: any)
	local words = table.pack(...)
	for at = 1, words.n do
		words[at] = tostring(words[at])
	end
	host.print(table.concat(words, "\t", 1, words.n))
end

-- Weak tables are refused, because the moment at which one loses an entry differs from run to run.
function globals.setmetatable(value: any, meta: any): any
	if type(meta) == "table" and rawget(meta, "__mode") then
		error("weak tables are not available", 2)
	end
	return raw_setmetatable(value, meta)
end

function globals.getmetatable(value: any): any
	return if type(value) == "table" then raw_getmetatable(value) else nil
end

globals.vec = globals.vector.create

-- The engine calls these. `Prelude` in sandbox.rs says what each is for.
local prelude = {}

local HIT_FIELDS: { [string]: boolean } =
	{ amount = true, victim = true, source = true, attacker = true, weapon = true, direction = true }

function prelude.pass_hit(handler: Function, this: any, damage: number, ...: any): (any, any, boolean)
	local victim, source, attacker, weapon, direction = ...
	local hit =
		{ amount = damage, victim = victim, source = source, attacker = attacker, weapon = weapon, direction = direction }
	local answer = handler(this, hit)
	local is_the_same = hit.victim == victim
		and hit.source == source
		and hit.attacker == attacker
		and hit.weapon == weapon
		and hit.direction == direction
	for key in hit do
		is_the_same = is_the_same and HIT_FIELDS[key] == true
	end
	return answer, hit.amount, is_the_same
end

local frozen: { [any]: boolean } = {}
-- Every upvalue that `freeze` has reached, with the value that it must keep.
local upvalues: { { within: Function, index: number, value: any } } = {}

-- Whether the engine's own globals have been frozen, so that all that is left to freeze is made by scripts.
local sealed = false

-- Whether `value` holds a place that it goes on from when it is next used, which no snapshot could keep.
local function is_resumable(value: any): boolean
	if type(value) == "function" and sealed and debug_info(value, "s") == "[C]" then
		-- `coroutine.wrap` returns a function that holds its coroutine, and `string.gmatch` one that holds its text.
		local _, held = host.upvalue(value, 1, false)
		return type(held) == "thread" or type(held) == "string"
	end
	return type(value) == "thread"
end

function prelude.freeze(module: any)
	local pending, count = { module }, 1
	local function reach(value: any)
		count += 1
		pending[count] = value
	end
	while count > 0 do
		local value = pending[count]
		count -= 1
		if type(value) == "table" and not frozen[value] then
			frozen[value] = true
			for key, item in next, value do
				reach(key)
				reach(item)
			end
			if raw_getmetatable(value) ~= nil then
				reach(host.lock(value))
			elseif not table.isfrozen(value) then
				table.freeze(value)
			end
		elseif is_resumable(value) then
			error("a file can't keep a coroutine or a `gmatch` once it has loaded: keep its place in `self.state`", 0)
		elseif type(value) == "function" then
			local source = debug_info(value, "s")
			-- The upvalues of the engine's own functions and of built-ins are skipped.
			if source ~= engine and source ~= "[C]" and not frozen[value] then
				frozen[value] = true
				for index = 1, math.huge do
					local name, upvalue = host.upvalue(value, index, false)
					if not name then
						break
					end
					table.insert(upvalues, { within = value, index = index, value = upvalue })
					reach(upvalue)
				end
			end
		end
	end
end

function prelude.changed_local(): (string?, Function?)
	for _, entry in upvalues do
		local name, value = host.upvalue(entry.within, entry.index, true, entry.value)
		local both_nan = value ~= value and entry.value ~= entry.value
		if not rawequal(value, entry.value) and not both_nan then
			return name, entry.within
		end
	end
	return nil, nil
end

function prelude.seal(read_world_property: Function)
	raw_setmetatable(globals.world, { __index = read_world_property })

	local random = globals.random
	function globals.math.random(low: number?, high: number?): number
		return if high then random.integer(low, high) elseif low then random.integer(1, low) else random.number()
	end

	-- The table of globals is an environment, and so must never be a key: engine/luau/include/vm.h says why.
	prelude.freeze(table.clone(globals))
	table.freeze(globals)
	sealed = true
	table.freeze(raw_getmetatable("") :: any)
end

return prelude
