--!strict
-- The figures of a character, an ability, a perk or a status, in words. Every one is read from the definitions, so a
-- patch changes the words.

local style = require("./style")

local facts = {}

local BODY = { "hp", "speed", "sprint_speed", "stamina" }
local ABILITY = { "damage", "range", "windup", "endlag", "cooldown" }
--- The params whose statuses are the price of a failure.
local FAILURES: { [any]: string } = { miss = "text_on_miss", crash = "text_on_crash" }
--- How far to follow what an ability makes, and what that makes.
local DEPTH = 7

type Found = { words: { string }, statuses: { Def } }

local function rounded(number: number): number
	return math.round(number * 100) / 100
end

function facts.sorted_keys(map: { [any]: any }): { any }
	local found = {}
	for key in map do
		table.insert(found, key)
	end
	table.sort(found)
	return found
end

local function add_figures(words: { string }, def: Def, stats: { string })
	for _, stat in stats do
		-- Every attachment has a cooldown by default, which a passive never uses.
		local amount = if stat == "cooldown" then def.cooldown or 0 else content.stat(def, stat)
		if amount > 0 then
			table.insert(words, text(`text_figure_{stat}`, { amount = rounded(amount) }))
		end
	end
end

--- "Stamina +15%". A stat that has no `text_stat_` goes by its id.
local function add_modifiers(words: { string }, def: Def)
	for _, stat in facts.sorted_keys(def.modifiers or {}) do
		local by: Modifier = def.modifiers[stat]
		local flat, percent, times = by.flat or 0, by.percent or 0, by.times or 1
		local name = if content.has(`arena:text_stat_{stat}`) then text(`text_stat_{stat}`) else stat
		table.insert(
			words,
			name
				.. (if flat ~= 0 then string.format(" %+g", rounded(flat)) else "")
				.. (if percent ~= 0 then string.format(" %+g%%", rounded(percent)) else "")
				.. (if times ~= 1 then ` x{rounded(times)}` else "")
		)
	end
end

--- "Slowness III 3s". A grant's `level` or `duration` may name a stat of the ability that gives it.
local function status(grant: any, ability: Def): string
	local function amount(given: any): number?
		return if type(given) == "string" then content.stat(ability, given) else given
	end
	local level, seconds = amount(grant.level), amount(grant.duration) or content.stat(grant.id, "duration")
	return text(grant.id)
		.. (if level then ` {style.roman(level // 1)}` else "")
		.. (if seconds > 0 then ` {text("text_seconds", { amount = rounded(seconds) })}` else "")
end

--- Adds each listed status that `value` names, however indirectly, and the reach and life of what it makes.
local function follow(found: Found, ability: Def, value: any, failure: string?, depth: number)
	local grant = if type(value) == "table" then value else { id = value }
	if type(grant.id) == "string" and string.find(grant.id, ":") and content.has(grant.id) then
		local def = content.get(grant.id)
		if table.find(def.tags or {}, "status") then
			local effect = status(grant, ability)
			table.insert(found.words, if failure then text(failure, { effect = effect }) else effect)
			table.insert(found.statuses, def)
		elseif def.kind == "Enemy" or def.kind == "Zone" or def.kind == "Prop" then
			add_figures(found.words, def, { "duration" })
			if content.stat(def, "range") > 0 then
				table.insert(found.words, text("text_figure_reach", { amount = rounded(content.stat(def, "range")) }))
			end
		elseif def.kind == "Ability" then
			return
		end
		value = { def.applies or {}, def.params or {}, def.behaviours or {} }
	end
	if type(value) == "table" and depth < DEPTH then
		for _, key in facts.sorted_keys(value) do
			follow(found, ability, value[key], failure or FAILURES[key], depth + 1)
		end
	end
end

local function add_numbers(numbers: { [string]: any }, fields: { [any]: any }, depth: number)
	for key, value in fields do
		if type(value) == "number" and type(key) == "string" then
			numbers[key] = rounded(value)
		elseif type(value) == "table" and depth > 0 then
			add_numbers(numbers, value, depth - 1)
		end
	end
end

--- Its `description`, in which `{name}` is the number of that name among its fields or its `params`.
function facts.description(def: Def): string
	local numbers = {}
	add_numbers(numbers, def :: any, 0)
	add_numbers(numbers, def.params or {}, 1)
	return text(def.description or {}, numbers)
end

function facts.of_body(character: Def): { string }
	local words = {}
	add_figures(words, character, BODY)
	return words
end

function facts.of_modifiers(def: Def): { string }
	local words = {}
	add_modifiers(words, def)
	return words
end

--- An attachment's figures, and the statuses that they mention.
function facts.of(def: Def): ({ string }, { Def })
	local found: Found = { words = {}, statuses = {} }
	add_figures(found.words, def, ABILITY)
	add_modifiers(found.words, def)
	follow(found, def, def.params, nil, 0)
	return found.words, found.statuses
end

return facts
