--!strict
-- Asks for a name, and starts the game.

local style = require("./style")
local suspended = require("@scripts/ui/suspended")
local ui = require("@scripts/ui/widgets")

local title = {}

function title.start(self: Screen)
	self.state.name = app.saved("name") or ""
end

local function figure(sprite: string, clip: string, side: number): Widget
	return { sprite = sprite, sprite_clip = clip, width = side, height = side }
end

local function other_games()
	app.close("title")
	app.open("base:hall")
end

function title.draw(self: Screen): Widget
	local function edit(name: string)
		self.state.name = name
	end
	local function play()
		app.save("name", if string.find(self.state.name, "%S") then self.state.name else nil)
		app.play("crawl")
	end
	local kept, best = suspended.of("crawl"), app.saved("best")
	return ui.column({
		fill = "#0b0814",
		fade = "#3a1a2a",
		justify = "centre",
		ui.label({ text = text("crawl"), size = 96, colour = "#ffd76a", shadow = "#c8453c" }),
		ui.row({
			gap = 48,
			padding = 12,
			align = "end",
			figure("slime_art", "walk", 84),
			figure("hero_art", "walk_down", 112),
			figure("bat_art", "idle", 96),
		}),
		style.label(text("text_ask_name")),
		ui.field({
			text = self.state.name,
			placeholder = self.params.name,
			edit = edit,
			submit = play,
			max_length = self.params.longest_name,
			size = 24,
			width = 320,
			corner = 0,
		}),
		style.button(text("text_start"), play),
		kept and style.button(suspended.label(kept), suspended.resumes(kept)),
		style.button(text("base:text_settings"), ui.opens("base:settings")),
		style.button(text("text_other_games"), other_games),
		style.button(text("base:text_quit"), app.quit),
		best and style.label(markup("text_best", { coins = best })),
	})
end

return title
