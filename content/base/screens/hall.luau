--!strict
-- A card for every game installed, under a button for each match that can be continued.

local buttons = require("./buttons")
local dusk = require("./dusk")
local lists = require("@scripts/lists")
local suspended = require("@scripts/ui/suspended")
local ui = require("@scripts/ui/widgets")

local hall = {}

type Game = { name: string, description: any, icon: string?, colour: string, modes: { Def }, screen: string? }

-- The cards that packs declare, then a plain one for each mode that none of them accounts for.
local function games(): { Game }
	local found: { Game }, covered: { [string]: boolean } = {}, {}
	for _, card in content.list({ kind = "Card" }) do
		local game = table.clone(card) :: any
		game.name, game.modes = card.id, {}
		for _, key in lists.keys(card.modes) do
			table.insert(game.modes, content.get(card.modes[key]))
			covered[card.modes[key]] = true
		end
		covered[card.pack] = true
		table.insert(found, game)
	end
	for _, mode in content.list({ kind = "Mode" }) do
		if not covered[mode.id] and not covered[mode.pack] then
			table.insert(found, {
				name = mode.id,
				description = mode.description,
				icon = mode.icon,
				colour = ui.theme.dim,
				modes = { mode },
			})
		end
	end
	return found
end

local function starter(mode: Def, name: string): Widget
	local function press()
		app.play(mode.id)
	end
	if not suspended.of(mode) then
		return ui.button({ text = name, press = press })
	end
	return ui.button({
		padding = 4,
		padding_x = 4,
		press = press,
		ui.heading({ text = name }),
		ui.label({ text = text("text_replaces"), align = "centre", colour = ui.theme.dim }),
	})
end

local function card(game: Game): Widget
	local ways = ui.column({ align = "stretch" })
	for _, mode in game.modes do
		table.insert(ways, starter(mode, text(if mode.id == game.name then "text_play" else mode.id)))
	end
	local screen = game.screen
	if screen then
		table.insert(
			ways,
			ui.button({
				text = text(if content.get(screen).name then screen else "text_play"),
				press = ui.opens(screen),
			})
		)
	end
	local portrait = ui.icon(game.icon or "icon_game", 128)
	portrait.anchor, portrait.y = "bottom", 8
	return ui.frame({
		width = 360,
		padding = 16,
		gap = 12,
		align = "stretch",
		{ height = 136, fill = "#0b0817", fade = string.sub(game.colour, 1, 7) .. "a0", portrait },
		ui.heading({ text = text(game.name), size = 24, colour = game.colour }),
		ui.label({ text = text(game.description or {}), height = 40, align = "centre", colour = ui.theme.dim }),
		{ grow = 1, justify = "end", align = "stretch", ways },
	})
end

local function continuation(match: suspended.Match): Widget
	return ui.row({
		id = match.id,
		gap = 2,
		align = "stretch",
		ui.button({
			row = true,
			width = 264,
			gap = 8,
			padding = 8,
			padding_x = 10,
			press = suspended.resumes(match),
			ui.label({ text = text("text_continue", { name = match.name }), grow = 1 }),
			ui.label({ text = ui.clock(match.seconds), colour = ui.theme.accent }),
		}),
		ui.button({
			width = 32,
			padding = 0,
			padding_x = 0,
			justify = "centre",
			press = ui.opens("discard", { id = match.id }),
			ui.icon("icon_discard", 12, ui.theme.dim),
		}),
	})
end

-- The latest is the first button of the hall, and so has the focus.
local function continuations(): Widget?
	local row = ui.row({ id = "suspended", wrap = true, gap = 10, justify = "centre", align = "stretch" })
	for _, match in app.suspended do
		table.insert(row, continuation(match))
	end
	return if #row > 0 then row else nil
end

function hall.draw(_self: Screen): Widget
	local cards = ui.row({ wrap = true, gap = 20, justify = "centre", align = "stretch" })
	for _, game in games() do
		table.insert(cards, card(game))
	end
	if #cards == 0 then
		table.insert(cards, ui.label({ text = text("text_no_games") }))
	end
	return {
		dusk(),
		ui.column({
			anchor = "fill",
			align = "stretch",
			padding = 28,
			padding_x = 8,
			ui.heading({ text = "GLOAMING", size = 80, colour = ui.theme.accent, shadow = "#7a2a4d", y = 16 }),
			ui.label({ text = text("text_tagline"), align = "centre", padding = 8 }),
			{
				grow = 1,
				scroll = true,
				gap = 12,
				align = "stretch",
				justify = "centre",
				continuations() or false,
				cards,
			},
			ui.row({
				justify = "centre",
				gap = 12,
				ui.button({
					text = text("text_settings"),
					width = 180,
					press = ui.opens("settings"),
				}),
				ui.button({
					text = text("text_mods"),
					width = 180,
					press = ui.opens("mods"),
				}),
				ui.button({ text = text("text_quit"), width = 180, press = app.quit }),
			}),
		}),
		ui.row({ anchor = "bottom_right", padding = 12, buttons.mute(), buttons.fullscreen() }),
	}
end

return hall
