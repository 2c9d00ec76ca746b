--!strict
-- The engine obeys what this saves.

local lists = require("@scripts/lists")
local ui = require("@scripts/ui/widgets")

local settings = {}

local CONTROL_WIDTH = 260

local function line(key: string, control: Widget): Widget
	control.width = CONTROL_WIDTH
	return ui.row({ height = 44, ui.label({ text = text(`text_{key}`), bold = true, grow = 1 }), control })
end

local function percent(share: number): string
	return `{math.round(share * 100)}%`
end

local function slider(key: string, value: number): Widget
	local function change(new: number)
		app.save(key, new)
	end
	local figure = ui.label({ text = percent(value), width = 52, align = "end" })
	return line(key, ui.row({ ui.slider({ grow = 1, value = value, change = change }), figure }))
end

--- A button that shows `words`, and moves the setting on to `following`.
local function choice(key: string, words: string, following: Data): Widget
	local function press()
		app.save(key, following)
	end
	return line(key, ui.button({ text = words, press = press }))
end

local function switch(key: string, on: boolean): Widget
	return choice(key, text(if on then "text_on" else "text_off"), not on)
end

local function after<T>(list: { T }, current: T): T
	return list[(table.find(list, current) or 0) % #list + 1]
end

local function language(names: { [string]: string }): Widget
	local tags, tag_of = lists.keys(names), {}
	for _, tag in tags do
		tag_of[tag] = tag
	end
	-- As a text, the tags pick out whichever is nearest to the system's.
	local current = text(tag_of)
	return choice("language", names[current], after(tags, current))
end

function settings.draw(self: Screen): Widget
	local now = app.settings
	return ui.dialog(
		self.age,
		ui.frame({
			width = 780,
			gap = 8,
			align = "stretch",
			ui.title(text("text_settings")),
			slider("volume", now.volume),
			slider("music", now.music),
			language(self.params.languages),
			switch("fullscreen", now.fullscreen),
			choice("text_size", percent(now.text_size), after(self.params.text_sizes, now.text_size)),
			slider("shake", now.shake),
			slider("flashes", now.flashes),
			switch("damage_numbers", now.damage_numbers),
			switch("auto_pause", app.saved("auto_pause") ~= false),
			{ height = 4 },
			ui.button({ text = text("text_controls"), press = ui.opens("controls") }),
			ui.button({ text = text("text_done"), shortcut = "back", press = ui.closes("settings") }),
		})
	)
end

return settings
