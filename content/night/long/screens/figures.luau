--!strict
-- Stats as lines of figures: as they stand, or before and after a level.

local flourish = require("@night/presentation/flourish")
local parts = require("./parts")
local ui = require("@scripts/ui/widgets")

local figures = {}

local WEAPON_STATS = { "damage", "count", "cooldown", "pierce", "range", "radius", "duration" }
-- Stats that multiply something, and so read best as percentages.
local SHARES: { [string]: boolean } = { damage_taken = true, luck = true, wisdom = true, greed = true }

local function number(value: number): string
	local places = if math.abs(value) >= 20 then 1 elseif math.abs(value) >= 3 then 10 else 100
	return tostring(math.round(value * places) / places)
end

local function signed(amount: number, percent: boolean): string
	return `{if amount >= 0 then "+" else ""}{number(amount)}{if percent then "%" else ""}`
end

local function line(stat: string, value: string): Widget
	local name = if content.has(`stat_{stat}`) then text(`stat_{stat}`) else stat
	return ui.row({
		justify = "stretch",
		parts.note({ text = name }),
		ui.label({ text = value, colour = flourish.GOOD }),
	})
end

--- One of a hero's stats as it stands.
function figures.of_hero(hero: Entity, stat: string): Widget
	local value: number = (hero :: any)[if stat == "hp" then "max_hp" else stat]
	return line(
		stat,
		if SHARES[stat] then `{number(value * 100)}%` elseif stat == "crit" then `{number(value)}%` else number(value)
	)
end

--- What all that a hero carries adds to one stat of its weapons.
function figures.of_weapons(hero: Entity, stat: string): Widget
	local flat, percent, times = 0, 0, 1
	for _, held in hero:attachments() do
		local modifier: Modifier? = held.def.modifiers and held.def.modifiers[stat]
		if modifier and modifier.of then
			flat += (modifier.flat or 0) * held.level
			percent += (modifier.percent or 0) * held.level
			times *= (modifier.times or 1) ^ held.level
		end
	end
	return line(stat, if stat == "count" then signed(flat, false) else signed((100 + percent) * times - 100, true))
end

local function bonus(stat: string, modifier: Modifier, level: number): string
	if modifier.flat then
		return signed(modifier.flat * level, stat == "crit")
	end
	return signed((100 + (modifier.percent or 0) * level) * (modifier.times or 1) ^ level - 100, true)
end

local function weapon_lines(def: Def, level: number, held: Attachment?, lines: Widget)
	for _, stat in WEAPON_STATS do
		local after, before = content.stat(def, stat, level), content.stat(def, stat, math.max(level - 1, 1))
		if not held and (stat == "damage" or stat == "cooldown" or stat == "count" and after > 1) then
			table.insert(lines, line(stat, number(after)))
		elseif held and after ~= before then
			-- From what it is now, so that passives are counted.
			local now: number = (held :: any)[stat]
			local whole = stat == "count" or stat == "pierce" or before == 0
			local will = if whole then now + after - before else now * after / before
			table.insert(lines, line(stat, `{number(now)} → {number(will)}`))
		end
	end
end

--- The lines for taking `def` to `level`, or for what it gives there if that is `reached`.
--- `held` is the hero's own, if it has one.
function figures.of_level(def: Def, level: number, reached: boolean, held: Attachment?): Widget
	local lines: Widget = { align = "stretch" }
	if def.kind == "Weapon" then
		weapon_lines(def, level, held, lines)
	end
	if content.stat(def, "heals") > 0 then
		table.insert(lines, line("heals", number(content.stat(def, "heals"))))
	end
	for stat, modifier in def.modifiers or {} :: any do
		local before = if level > 1 and not reached then `{bonus(stat, modifier, level - 1)} → ` else ""
		table.insert(lines, line(stat, before .. bonus(stat, modifier, level)))
	end
	return lines
end

return figures
