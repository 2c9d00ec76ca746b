--!strict
-- What is drawn over the lobby. It is not modal, so the player walks about, and each button has a key.

local keys = require("./keys")
local profile = require("./profile")
local style = require("./style")
local suspended = require("@scripts/ui/suspended")
local tabs = require("./tabs")
local ui = require("@scripts/ui/widgets")

local lobby = {}

local function opens(screen: string, args: Data): () -> ()
	return function()
		app.open(screen, args)
	end
end

local function plays(mode: string): () -> ()
	return function()
		profile.play(mode)
	end
end

local function dress(visitor: Entity, character: Def)
	if visitor.look ~= character.id then
		app.order("arena:wear", character.id)
	end
end

local function signs(visitor: Entity): Widget
	local all = ui.over_view({ clip = true })
	for _, station in world.find({ tag = "station", layer = "shot" }) do
		local params = station.def.params
		local near = vector.magnitude(station.pos - visitor.pos) < station.range
		local sign: Widget = {
			world = station.pos - vec(0, station.radius + 14),
			padding = 6,
			padding_x = 12,
			press = if params.screen then opens(params.screen, params.args) else plays(params.mode),
		}
		if near then
			sign.shortcut = "interact"
			table.insert(all, keys.button(sign, text(station.id)))
		else
			sign.text = text(station.id)
			table.insert(all, style.choice(false, sign))
		end
	end
	return all
end

local function continuation(match: suspended.Match): Widget
	return ui.column({
		gap = 4,
		keys.button(
			{ shortcut = "continue_match", padding = 6, press = suspended.resumes(match) },
			suspended.label(match)
		),
		ui.label({
			text = text("base:text_replaces"),
			fill = style.veil,
			padding = 2,
			padding_x = 8,
			colour = style.dim,
		}),
	})
end

local function buttons(character: Def): Widget
	local side, left = profile.side(), suspended.of("hunt")
	return ui.column({
		anchor = "bottom",
		y = -16,
		not profile.knows("walk") and ui.label({
			text = text("text_walk_hint", { keys = keys.walking() }),
			fill = style.veil,
			padding = 6,
			colour = style.gold,
		}),
		ui.row({
			fill = style.veil,
			padding = 2,
			padding_x = 12,
			style.picture(character, 40),
			ui.heading({ text = text(character.id) }),
			ui.label({ text = text(`text_{side}`), colour = if side == "killer" then style.red else style.blue }),
			style.pictures(profile.perks(side), 28),
		}),
		ui.row({
			keys.button({ shortcut = "open_loadout", padding = 6, press = opens("loadout") }),
			keys.button({ shortcut = "start_practice", padding = 6, press = plays("practice") }),
		}),
		if left then continuation(left) else false,
		ui.row({
			keys.button({ shortcut = "ready_up", padding = 11, press = opens("selector") }),
			keys.button({
				shortcut = "start_match",
				padding = 11,
				fill = style.blood,
				outline = style.red,
				press = profile.start_match,
			}),
		}),
	})
end

function lobby.start(_self: Screen)
	app.sound("lobby_music")
end

function lobby.draw(_self: Screen): Widget
	local seat, character = app.seat :: Seat, profile.character(profile.side())
	local visitor, panels = seat.entity :: Entity, app.is_open("panels")
	dress(visitor, character)
	if seat.movement ~= vector.zero and not profile.knows("walk") then
		profile.learn("walk")
	end
	return ui.over_view({
		vignette = "#000000a0",
		signs(visitor),
		style.pointer(visitor),
		not panels and tabs(function(panel: string)
			app.open("panels", { [panel] = true })
		end),
		not panels and not app.is_open("selector") and buttons(character),
	})
end

return lobby
