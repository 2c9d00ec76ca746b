--!strict
-- Runs once in each new VM, before any content. It shapes the standard library into what scripts may
-- use, and holds the parts of the API that are faster in Lua than as calls into Rust.

type Anything = { [any]: any }
type Function = (...any) -> ...any

local host: Anything = ...
local globals: Anything, charge: (number) -> () = host.globals, host.charge
local debug_info, raw_tostring, raw_setmetatable, raw_getmetatable = debug.info, tostring, setmetatable, getmetatable
local engine = debug_info(1, "s")

for _, name in { "_G", "collectgarbage", "debug", "gcinfo", "getfenv", "loadstring", "newproxy", "require", "setfenv" } do
	globals[name] = nil
end
-- These call the C library's trigonometry, or keep a seed of their own.
globals.vector.angle, globals.math.randomseed = nil, nil

-- The meter counts a built-in as one step however long it takes, so the slow ones are wrapped to charge by size.
local function price(library: Anything, names: { string }, work: (...any) -> number)
	for _, name in names do
		local built_in = library[name]
		library[name] = function(...)
			local amount = work(...)
			if amount > 16 then
				charge(amount)
			end
			return built_in(...)
		end
	end
end

local function length(value: any): number
	return if type(value) == "table" or type(value) == "string" then rawlen(value) else 0
end

local function amount(value: any): number
	return math.abs(tonumber(value) or 0)
end

price(globals.table, { "clear", "clone", "concat", "find", "maxn", "unpack" }, length)
price(globals.table, { "create" }, amount)
price(globals.table, { "sort" }, function(list: any)
	return length(list) * 16
end)
price(globals.table, { "move" }, function(_, first: any, last: any)
	return amount(amount(last) - amount(first))
end)
price(globals.table, { "insert", "remove" }, function(list: any, at: any)
	return if type(at) == "number" then (length(list) - at) / 8 else 0
end)
price(globals.string, { "find", "gmatch", "gsub", "lower", "match", "reverse", "split", "upper" }, function(text: any)
	return length(text) / 4
end)
price(globals.string, { "rep" }, function(text: any, count: any)
	return (length(text) + 1) * amount(count) / 16
end)

local natural_log = globals.math.log
function globals.math.log(x: number, base: number?): number
	return if base then natural_log(x) / natural_log(base) else natural_log(x)
end

-- Addresses differ from run to run, so a function, a coroutine or a table is shown as the name of its type.
local function stable_tostring(value: any): string
	local kind = type(value)
	local meta: any = raw_getmetatable(value)
	local addressed = kind == "function" or kind == "thread" or kind == "table" and not (meta and meta.__tostring)
	return if addressed then kind else raw_tostring(value)
end
globals.tostring = stable_tostring

function globals.print(...: any)
	local words = table.pack(...)
	for at = 1, words.n do
		words[at] = stable_tostring(words[at])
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
			reach(raw_getmetatable(value))
			pcall(table.freeze, value)
		elseif type(value) == "function" and not frozen[value] then
			frozen[value] = true
			local source = debug_info(value, "s")
			-- The upvalues of the engine's own functions and of built-ins are skipped.
			for index = 1, if source == engine or source == "[C]" then 0 else math.huge do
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

	prelude.freeze(globals)
	table.freeze(raw_getmetatable("") :: any)
end

return prelude
