--!strict
-- Widgets and words that Long Night's screens share.

local profile = require("../profile")
local run = require("../run")
local ui = require("@scripts/ui/widgets")

local parts = { EVOLVED = "#e59bff" }

--- A sprite held on its first frame, or in shadow if it is `hidden`.
function parts.icon(sprite: string?, side: number, hidden: any): Widget
	return { sprite = sprite, frame = 0, width = side, height = side, colour = if hidden then "#4a4278" else nil }
end

--- The same, with a padlock if there is a `lock`.
function parts.lockable(sprite: string?, side: number, lock: Def?): Widget
	local icon = parts.icon(sprite, side, lock)
	icon[1] = lock and { anchor = "bottom_right", x = 6, y = 2, width = 32, height = 32, sprite = "padlock_art" }
	return icon
end

function parts.note(widget: Widget): Widget
	widget.colour = widget.colour or ui.theme.dim
	return ui.label(widget)
end

function parts.gold(amount: number, size: number?): Widget
	return ui.row({
		gap = 6,
		ui.heading({ text = tostring(math.floor(amount)), size = size or 24, colour = ui.theme.accent }),
		parts.icon("coin_art", size or 24),
	})
end

--- Gold that the run has found, which is faint if it will not be kept.
function parts.found(amount: number): Widget
	local gold = parts.gold(amount)
	gold.opacity = if app.earns then 1 else 0.35
	return gold
end

--- The sprite that stands for `def`, if it has any.
function parts.sprite(def: Def): string?
	return def.icon or def.look and def.look.sprite
end

--- A mark for each level that `def` can have, of which `level` are filled. What has too many to count has none.
function parts.pips(def: Def, level: number, side: number): Widget
	local row, most = ui.row({ gap = side // 3, justify = "centre" }), def.max_level or 1
	for index = 1, if most <= 10 then most else 0 do
		local filled = index <= level
		row[index] = { width = side, height = side, fill = if filled then ui.theme.accent else "#463a73" }
	end
	return row
end

local function slot(held: Attachment?): Widget
	if not held then
		return { width = 40, height = 46, fill = "#0b081750", outline = "#7a6cb040" }
	end
	local evolved = held:is("evolved")
	return ui.column({
		width = 40,
		height = 46,
		padding = 4,
		gap = 2,
		fill = ui.theme.track,
		outline = if evolved then parts.EVOLVED else ui.theme.border,
		parts.icon(held.def.icon, 32),
		if evolved then ui.icon("star_art", 14) else parts.pips(held.def, held.level, 3),
	})
end

local function slots(held: { Attachment }, most: number): Widget
	local row = ui.row({ gap = 3 })
	for index = 1, math.max(most, #held) do
		row[index] = slot(held[index])
	end
	return row
end

--- The row of the hero's weapons, and that of its passives.
function parts.slots(hero: run.Hero): (Widget, Widget)
	return slots(run.weapons(hero), hero.weapon_slots), slots(hero:attachments("long_passive"), hero.passive_slots)
end

--- An evolution in three icons. While it is `hidden`, only its weapon can be made out.
function parts.recipe(recipe: Def, hidden: any): Widget
	return ui.row({
		gap = 6,
		justify = "centre",
		parts.icon(content.get(recipe.weapon).icon, 32),
		parts.note({ text = "+" }),
		if hidden then ui.heading({ text = "?", width = 32 }) else parts.icon(content.get(recipe.passive).icon, 32),
		parts.note({ text = "=" }),
		parts.icon(content.get(recipe.into).icon, 32, hidden),
	})
end

--- 12345 is "12.3k".
function parts.brief(amount: number): string
	return if amount >= 1e6
		then string.format("%.2fM", amount / 1e6)
		elseif amount >= 1e5 then string.format("%.0fk", amount / 1e3)
		elseif amount >= 1e4 then string.format("%.1fk", amount / 1e3)
		else string.format("%.0f", amount)
end

--- What earns an unlock, and a bar for how near it is.
function parts.goal(unlock: Def, records: profile.Records): Widget
	local reached = profile.reached(records, unlock)
	local count = if reached >= unlock.goal then "✔" else `{parts.brief(reached)}/{parts.brief(unlock.goal)}`
	return {
		align = "stretch",
		parts.note({ text = text(unlock.description or {}, { goal = unlock.goal }) }),
		ui.row({
			ui.bar({ grow = 1, height = 10, corner = 0, value = if unlock.goal > 0 then reached / unlock.goal else 1 }),
			parts.note({ text = count }),
		}),
	}
end

--- All that someone else needs to play this same run.
function parts.setup(): string
	local match = world.match
	local words = {
		map = text(world.map),
		tier = text(match:get("tier")),
		span = text(match:get("span")),
		seed = world.seed,
	}
	return text("text_setup", words)
end

return parts
