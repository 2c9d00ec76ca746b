--!strict
-- As a run ends, sets "dealt" on the match for the results: each weapon's damage, with its evolution's, greatest first.
-- For the lab it records "maxed.ID" and "share.ID" of each weapon at its last level. The mean of the second over the
-- mean of the first is its share of the damage in the runs that level it fully.

local run = require("../run")

export type Line = { id: string, base: string, level: number, damage: number, kills: number, maxed: boolean }

local shares = {}

local function line_of(weapon: Attachment): Line
	local tally, level = world.tally(weapon.id), weapon.level
	local maxed = level == (weapon.def.max_level or 1)
	local line =
		{ id = weapon.id, base = weapon.id, level = level, damage = tally.damage, kills = tally.kills, maxed = maxed }
	for _, recipe in content.list({ kind = "Evolution" }) do
		if recipe.into == weapon.id then
			local before = world.tally(recipe.weapon)
			line.base, line.damage, line.kills = recipe.weapon, line.damage + before.damage, line.kills + before.kills
		end
	end
	return line
end

function shares.signal(self: Entity, name: string)
	if name ~= "ending" then
		return
	end
	local lines: { Line }, total = {}, 0
	for index, weapon in run.weapons(run.hero()) do
		lines[index] = line_of(weapon)
		total += lines[index].damage
	end
	table.sort(lines, function(a: Line, b: Line)
		return a.damage > b.damage
	end)
	for _, line in lines do
		if line.maxed and total > 0 then
			world.set_metric(`maxed.{line.base}`, 1)
			world.set_metric(`share.{line.base}`, line.damage / total)
		end
	end
	self:set("dealt", lines)
end

return shares
