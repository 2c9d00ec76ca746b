--!strict
-- What a level of a weapon or a passive changes, as figures before and after.

local parts = require("./parts")
local ui = require("@scripts/ui/widgets")

local figures = {}

local WEAPON_STATS = { "damage", "count", "cooldown", "pierce", "range", "radius", "duration" }
-- Stats that multiply something, and so read best as percentages.
local SHARES = { damage_taken = true, luck = true, wisdom = true, greed = true }

local function number(value: number): string
	local places = if math.abs(value) >= 20 then 1 elseif math.abs(value) >= 3 then 10 else 100
	return tostring(math.round(value * places) / places)
end

function figures.line(stat: string, value: string): Widget
	local name = if content.has(`stat_{stat}`) then text(`stat_{stat}`) else stat
	return ui.row({ gap = 4, parts.note({ text = name, grow = 1 }), ui.label({ text = value, colour = parts.GOOD }) })
end

--- One of a hero's stats as it stands.
function figures.of_hero(hero: Entity, stat: string): Widget
	local value: number = (hero :: any)[if stat == "hp" then "max_hp" else stat]
	local share = (SHARES :: any)[stat]
	return figures.line(
		stat,
		if share then `{number(value * 100)}%` elseif stat == "crit" then `{number(value)}%` else number(value)
	)
end

local function bonus(stat: string, modifier: Modifier, level: number): string
	local percent = ((1 + (modifier.percent or 0) * level / 100) * (modifier.times or 1) ^ level - 1) * 100
	local amount = if modifier.flat then modifier.flat * level else percent
	return `{if amount >= 0 then "+" else ""}{number(amount)}{if not modifier.flat or stat == "crit" then "%" else ""}`
end

local function weapon_lines(def: Def, level: number, held: Attachment?, lines: Widget)
	for index, stat in WEAPON_STATS do
		local after, before = content.stat(def, stat, level), content.stat(def, stat, math.max(level - 1, 1))
		if not held and index <= 3 then
			table.insert(lines, figures.line(stat, number(after)))
		elseif held and after ~= before then
			-- From what it is now, so that passives are counted.
			local now: number = (held :: any)[stat]
			local whole = stat == "count" or stat == "pierce" or before == 0
			local will = if whole then now + after - before else now * after / before
			table.insert(lines, figures.line(stat, `{number(now)} → {number(will)}`))
		end
	end
end

--- The lines for taking `def` to `level`. `held` is the hero's own, if it has one.
function figures.of_level(def: Def, level: number, held: Attachment?): Widget
	local lines: Widget = { align = "stretch", gap = 2 }
	if def.kind == "Weapon" then
		weapon_lines(def, level, held, lines)
	end
	for stat, modifier in def.modifiers or {} :: any do
		local before = if level > 1 then `{bonus(stat, modifier, level - 1)} → ` else ""
		table.insert(lines, figures.line(stat, before .. bonus(stat, modifier, level)))
	end
	return lines
end

return figures
