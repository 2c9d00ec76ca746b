--!strict
-- Every evolution and every unlock, with how near it is.

local parts = require("./parts")
local profile = require("../profile")
local ui = require("@scripts/ui/widgets")

local codex = {}

-- A button that does nothing can still take the focus, which is how keys and a gamepad scroll.
local function entry(widget: Widget): Widget
	widget.row, widget.gap, widget.padding, widget.padding_x, widget.width = true, 10, 8, 10, 462
	widget.fill, widget.press = ui.theme.panel, function() end
	return ui.button(widget)
end

local function recipe_entry(recipe: Def, found: boolean): Widget
	local into = content.get(recipe.into)
	return entry({
		height = 76,
		parts.recipe(recipe, 32, not found),
		{
			width = 290,
			ui.label({ text = if found then text(into.id) else "???", bold = true, colour = parts.EVOLVED }),
			parts.note({ text = text(if found then into.description else "text_unfound") }),
		},
	})
end

local function unlock_entry(unlock: Def, reached: number): Widget
	local def, done = content.get(unlock.opens), reached >= unlock.goal
	local count = `{parts.brief(reached)}/{parts.brief(unlock.goal)}`
	return entry({
		parts.icon(def.icon, 36),
		{ grow = 1, ui.label({ text = text(def.id), bold = true }), parts.note({ text = parts.goal(unlock) }) },
		ui.label({ text = if done then "✔" else count, colour = if done then parts.GOOD else nil }),
	})
end

function codex.draw(_self: Screen): Widget
	local records, found = profile.records(app.saved), profile.recipes(app.saved)
	local recipes, unlocks, earned = ui.row({ wrap = true }), ui.row({ wrap = true }), 0
	for _, recipe in content.list({ kind = "Evolution" }) do
		table.insert(recipes, recipe_entry(recipe, found[recipe.id]))
	end
	for _, unlock in content.list({ kind = "Unlock" }) do
		local reached = profile.reached(records, unlock)
		earned += if reached >= unlock.goal then 1 else 0
		table.insert(unlocks, unlock_entry(unlock, reached))
	end
	local body = ui.column({
		scroll = true,
		align = "stretch",
		ui.label({ text = text("text_recipes") }),
		recipes,
		ui.label({ text = `{text("text_unlocked")} {earned}/{#unlocks}`, bold = true }),
		unlocks,
	})
	return parts.page("text_codex", profile.purse(app.saved), body, {}, function()
		app.close("long_codex")
	end)
end

return codex
