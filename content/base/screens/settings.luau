--!strict

local buttons = require("./buttons")
local ui = require("@scripts/ui/widgets")

local settings = {}

local CONTROL_WIDTH = 220

local function line(label: string, control: Widget): Widget
	control.width = CONTROL_WIDTH
	return ui.row({ height = 44, ui.label({ text = text(label), bold = true, grow = 1 }), control })
end

local function volume(key: string, value: number): Widget
	return ui.slider({
		value = value,
		change = function(new: number)
			app.save(key, new)
		end,
	})
end

local function switch(on: boolean, press: () -> ()): Widget
	return ui.button({ text = text(if on then "text_on" else "text_off"), press = press })
end

-- Shows the language in use, and moves on to the next.
local function language(names: { [string]: string }): Widget
	local tags, tag_of = {}, {}
	for tag in names do
		table.insert(tags, tag)
		tag_of[tag] = tag
	end
	table.sort(tags)
	local current = text(tag_of)
	local following = tags[(table.find(tags, current) or 0) % #tags + 1]
	return ui.button({
		text = names[current],
		press = function()
			app.save("language", following)
		end,
	})
end

function settings.draw(self: Screen): Widget
	local now, auto_pause = app.settings, app.saved("auto_pause") ~= false
	return ui.dialog(
		self.age,
		ui.panel({
			width = 660,
			gap = 10,
			align = "stretch",
			ui.heading({ text = text("text_settings"), size = 32, padding = 8, colour = ui.theme.accent }),
			line("text_volume", volume("volume", now.volume)),
			line("text_music", volume("music", now.music)),
			line("text_language", language(self.params.languages)),
			line("text_fullscreen", switch(now.fullscreen, buttons.toggle_fullscreen)),
			line(
				"text_auto_pause",
				switch(auto_pause, function()
					app.save("auto_pause", not auto_pause)
				end)
			),
			{ height = 4 },
			ui.button({
				text = text("text_done"),
				shortcut = "back",
				press = function()
					app.close("settings")
				end,
			}),
		})
	)
end

return settings
