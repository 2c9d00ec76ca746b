--!strict

local keys = require("./keys")
local kit = require("./kit")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local settings = {}

local function close()
	app.close("settings")
end

local function volume(key: string, value: number): Widget
	return ui.row({
		height = 32,
		ui.label({ text = text(`base:text_{key}`), bold = true, grow = 1 }),
		ui.slider({
			width = 380,
			corner = 0,
			autofocus = true,
			colour = style.purple,
			outline = style.lilac,
			value = value,
			change = function(new: number)
				app.set_volumes({ [key] = new } :: any)
			end,
		}),
		ui.label({ text = `{math.round(value * 100)}%`, width = 44, align = "end" }),
	})
end

local function controls(): Widget
	local card = ui.row({ wrap = true, fill = style.night, outline = style.grey, padding = 12 })
	local function line(words: string, names: { string })
		local row = ui.row({ width = 278, gap = 4, padding_x = 8, ui.label({ text = text(words), grow = 1 }) })
		for _, name in names do
			table.insert(row, keys.cap(name))
		end
		table.insert(card, row)
	end
	local abilities = {}
	for slot = 2, #kit.SLOTS do
		table.insert(abilities, keys.name(kit.SLOTS[slot]))
	end
	line("text_move", { keys.walking() })
	line("text_aim", { text(if app.gamepad then "text_right_stick" else "text_mouse") })
	line("text_abilities", abilities)
	for _, action in { "sprint", "attack", "cancel_windup", "interact", "ping", "show_details", "base:toggle_pause" } do
		line(action, { keys.name(action) })
	end
	return card
end

function settings.draw(self: Screen): Widget
	local function opener(words: string, screen: string): Widget
		return { text = text(words), width = 292, press = ui.opens(screen, { pack = "arena" }) }
	end
	local reset = opener("text_reset", "reset")
	reset.fill, reset.outline = style.blood, style.red
	return ui.dialog(
		self.age,
		style.panel({
			width = 640,
			gap = 12,
			style.header("open_settings", close),
			volume("volume", app.settings.volume),
			volume("music", app.settings.music),
			ui.label({ text = text("text_controls"), bold = true, colour = style.lilac }),
			controls(),
			ui.row({
				style.button(opener("text_rebind", "base:controls")),
				style.button(opener("text_more_settings", "base:settings")),
			}),
			ui.row({
				style.button({ text = text("base:text_to_hall"), width = 292, press = app.home }),
				style.button(reset),
			}),
			ui.shortcut("open_settings", close),
		})
	)
end

return settings
