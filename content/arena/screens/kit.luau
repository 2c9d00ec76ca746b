--!strict
-- Describes a character and its abilities. Every figure is read from the definitions, so a patch changes the words.

local keys = require("./keys")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local kit = {}

--- The actions of the slots, in their order.
kit.SLOTS = { "arena:attack", "arena:ability_1", "arena:ability_2", "arena:ability_3", "arena:ability_4" }

local BODY = { "hp", "speed", "sprint_speed", "stamina" }
local ABILITY = { "damage", "range", "windup", "endlag", "duration", "cooldown" }
local SEPARATOR = " · "
--- How far to follow what an ability makes, and what that makes.
local DEPTH = 7

local function rounded(number: number): number
	return math.round(number * 100) / 100
end

local function sorted_keys(map: { [any]: any }): { any }
	local found = {}
	for key in map do
		table.insert(found, key)
	end
	table.sort(found)
	return found
end

local function figures(def: Def, stats: { string }): { string }
	local found = {}
	for _, stat in stats do
		-- Every attachment has a cooldown by default, which a passive never uses.
		local amount = if stat == "cooldown" then def.cooldown or 0 else content.stat(def, stat)
		if amount > 0 then
			table.insert(found, text(`text_figure_{stat}`, { amount = rounded(amount) }))
		end
	end
	return found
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

--- Adds to `found` each listed status that `value` names, however indirectly, and how long what it makes lasts.
local function statuses(found: { string }, ability: Def, value: any, missed: boolean, depth: number)
	local grant = if type(value) == "table" then value else { id = value }
	if type(grant.id) == "string" and string.find(grant.id, ":") and content.has(grant.id) then
		local def = content.get(grant.id)
		if table.find(def.tags or {}, "status") then
			local effect = status(grant, ability)
			table.insert(found, if missed then text("text_on_miss", { effect = effect }) else effect)
		elseif def.kind == "Enemy" or def.kind == "Zone" then
			table.move(figures(def, { "duration" }), 1, 1, #found + 1, found)
		end
		value = { def.applies or {}, def.params or {}, def.behaviours or {} }
	end
	if type(value) == "table" and depth < DEPTH then
		for _, key in sorted_keys(value) do
			statuses(found, ability, value[key], missed or key == "miss", depth + 1)
		end
	end
end

function kit.ability(def: Def): Widget
	local facts = figures(def, ABILITY)
	statuses(facts, def, def.params, false, 0)
	return ui.row({
		gap = 12,
		style.picture(def, 42),
		ui.column({
			grow = 1,
			gap = 0,
			align = "stretch",
			ui.row({
				keys.cap(if def.action then keys.name(def.action) else "P"),
				ui.heading({ text = text(def.id) }),
				ui.label({ text = text(def.description or {}), grow = 1, colour = style.dim }),
			}),
			#facts > 0 and ui.label({ text = table.concat(facts, SEPARATOR), colour = style.lilac }),
		}),
	})
end

--- Those of `defs` that have a slot, passives first.
function kit.abilities(defs: { Def }): Widget
	local list = ui.column({ align = "stretch" })
	for slot = 0, #kit.SLOTS do
		for _, def in defs do
			local tags = def.tags or {}
			local listed = table.find(tags, "ability") or table.find(tags, "trait")
			if listed and (table.find(kit.SLOTS, def.action) or 0) == slot then
				table.insert(list, kit.ability(def))
			end
		end
	end
	return list
end

function kit.role(character: Def): string
	for _, role in content.list({ kind = "Role" }) do
		if table.find(character.tags, role.tag) then
			return text(role.id)
		end
	end
	return text(if table.find(character.tags, "killer") then "text_killer" else "text_survivor")
end

function kit.character(character: Def): Widget
	local carried, carries = {}, character.carries or {}
	for _, key in sorted_keys(carries) do
		table.insert(carried, content.get(carries[key].id))
	end
	return ui.column({
		align = "stretch",
		ui.label({ text = `{kit.role(character)}{SEPARATOR}{text(character.description or {})}` }),
		ui.label({ text = table.concat(figures(character, BODY), SEPARATOR), colour = style.gold }),
		kit.abilities(carried),
	})
end

return kit
