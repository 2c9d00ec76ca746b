--!strict
-- Every evolution and every unlock, with how near it is.

local page = require("./page")
local parts = require("../parts")
local profile = require("../../profile")
local ui = require("@scripts/ui/widgets")

local codex = {}

-- A button that does nothing can still take the focus, which is how keys and a gamepad scroll.
local function entry(picture: Widget, name: Widget, detail: Widget): Widget
	return ui.button({
		row = true,
		width = 450,
		gap = 14,
		padding = 8,
		padding_x = 12,
		fill = ui.theme.track,
		press = function() end,
		picture,
		{ grow = 1, gap = 2, align = "stretch", name, detail },
	})
end

local function recipe_entry(recipe: Def, found: boolean): Widget
	local into = content.get(recipe.into)
	return entry(
		parts.recipe(recipe, not found),
		ui.label({ text = if found then text(into.id) else "???", bold = true, colour = parts.EVOLVED }),
		parts.note({ text = text(if found then into.description or {} else "text_unfound") })
	)
end

local function unlock_entry(unlock: Def, records: profile.Records, lock: Def?): Widget
	local def = content.get(unlock.opens)
	local name = ui.label({ text = text(def.id), bold = true })
	return entry(parts.lockable(def.icon, 48, lock), name, parts.goal(unlock, records))
end

function codex.draw(_self: Screen): Widget
	local records, found = profile.records(app.saved), profile.recipes(app.saved)
	local recipes, unlocks = ui.row({ wrap = true, align = "stretch" }), ui.row({ wrap = true, align = "stretch" })
	for index, recipe in content.list({ kind = "Evolution" }) do
		recipes[index] = recipe_entry(recipe, found[recipe.id])
	end
	local locks, earned = profile.locks(records), 0
	for index, unlock in content.list({ kind = "Unlock" }) do
		unlocks[index] = unlock_entry(unlock, records, locks[unlock.opens])
		earned += if locks[unlock.opens] then 0 else 1
	end
	local body = ui.panel({
		padding = 16,
		align = "stretch",
		gap = 8,
		ui.label({ text = text("text_recipes") }),
		recipes,
		ui.label({ text = `{text("text_unlocked")} {earned}/{#unlocks}`, bold = true, colour = ui.theme.accent }),
		unlocks,
	})
	return page("text_codex", body, {}, ui.closes("long_codex"))
end

return codex
