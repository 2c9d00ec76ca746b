--!strict
-- Widgets and words that Long Night's screens share.

local dusk = require("@base/screens/dusk")
local ui = require("@scripts/ui/widgets")

local parts = { GOOD = "#7cf27a", DANGER = "#ff4d64", SOUL = "#4db8ff", EVOLVED = "#e59bff" }

--- A sprite held on its first frame, or in shadow if it is `hidden`.
function parts.icon(sprite: string?, side: number, hidden: any): Widget
	return { sprite = sprite, frame = 0, width = side, height = side, colour = if hidden then "#3c3660" else nil }
end

function parts.note(widget: Widget): Widget
	widget.colour = widget.colour or ui.theme.dim
	return ui.label(widget)
end

function parts.gold(amount: number, size: number?): Widget
	return ui.row({
		ui.heading({ text = tostring(math.floor(amount)), size = size or 24, colour = ui.theme.accent }),
		parts.icon("coin_art", 24),
	})
end

--- A row of marks, of which `level` are filled.
function parts.pips(level: number, most: number): Widget
	local row = ui.row({ gap = 3 })
	for index = 1, math.min(most, 12) do
		local filled = index <= level
		local colour = if filled then ui.theme.accent else "#7a6cb0"
		table.insert(
			row,
			{ width = 10, height = 10, line = 1, outline = colour, fill = if filled then colour else nil }
		)
	end
	return row
end

--- An evolution in three icons. While it is `hidden`, only its weapon can be made out.
function parts.recipe(recipe: Def, side: number, hidden: any): Widget
	return ui.row({
		gap = 4,
		parts.icon(content.get(recipe.weapon).icon, side),
		ui.heading({ text = "+" }),
		if hidden then ui.heading({ text = "?", width = side }) else parts.icon(content.get(recipe.passive).icon, side),
		ui.heading({ text = "=" }),
		parts.icon(content.get(recipe.into).icon, side, hidden),
	})
end

--- What earns an unlock.
function parts.goal(unlock: Def): string
	return text(unlock.description or {}, { goal = unlock.goal })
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

--- 12345 is "12.3k".
function parts.brief(amount: number): string
	return if amount >= 1e6
		then string.format("%.2fM", amount / 1e6)
		elseif amount >= 1e4 then string.format("%.1fk", amount / 1e3)
		else string.format("%.0f", amount)
end

--- Seconds since the screen first saw `key`. It plays `sound` then.
function parts.since(screen: Screen, key: any, sound: string): number
	if screen.state.key ~= key then
		screen.state.key, screen.state.since = key, app.time
		app.sound(sound)
	end
	return app.time - screen.state.since
end

--- A whole screen outside the match: a title and the purse, a body, and buttons that end with one that closes it.
function parts.page(title: string, purse: number, body: Widget, buttons: { Widget }, close: () -> ()): Widget
	local foot = ui.row({ justify = "centre", gap = 12, table.unpack(buttons) })
	table.insert(foot, ui.button({ text = text("text_back"), width = 140, shortcut = "base:back", press = close }))
	local gold = parts.gold(purse)
	gold.anchor = "right"
	body.grow = 1
	return {
		align = "centre",
		dusk(),
		{ anchor = "fill", fill = "#06040f90" },
		ui.column({
			width = 944,
			grow = 1,
			padding = 20,
			padding_x = 0,
			gap = 14,
			align = "stretch",
			{
				ui.heading({ text = text(title), size = 48, colour = ui.theme.accent, shadow = "#7a2a4d" }),
				gold,
				align = "centre",
			},
			body,
			foot,
		}),
	}
end

return parts
