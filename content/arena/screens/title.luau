--!strict

local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local title = {}

local MOTE_COLOURS = { style.purple, style.rust, style.lilac, style.blue }

--- The same share, from 0 to 1, for the same two numbers.
local function scatter(index: number, salt: number): number
	return math.sin(index * 127.1 + salt * 311.7) * 43758.5 % 1
end

local function motes(count: number): Widget
	local all: Widget, size = { anchor = "fill" }, app.size
	for index = 1, count do
		local near = scatter(index, 1)
		local height, side = (scatter(index, 2) + app.time * (0.015 + near * 0.04)) % 1, 3 + near * 3 // 1 * 3
		table.insert(all, {
			anchor = "top_left",
			x = scatter(index, 3) * size.x + math.sin(app.time * 0.5 + index) * 24,
			y = (1 - height) * size.y,
			width = side,
			height = side,
			fill = MOTE_COLOURS[index % #MOTE_COLOURS + 1],
			opacity = math.sin(height * math.pi) * 0.7,
		})
	end
	return all
end

--- The starting Killer, for ever at the heels of a few survivors.
local function chase(): Widget
	local row = ui.row({ gap = 12, padding = 8, style.picture(profile.character("killer"), 150), { width = 70 } })
	for index, def in table.move(profile.wares("Character", "survivor"), 1, 3, 1, {}) do
		local runner = style.picture(def, 80)
		runner.y = 12 - math.abs(math.sin(app.time * 6 + index)) * 10
		table.insert(row, runner)
	end
	return row
end

local function leave()
	app.stop_music()
	app.close("title")
end

function title.start(_self: Screen)
	app.sound("hunt_music")
end

function title.draw(self: Screen): Widget
	local beat = style.pulse(0.5)
	return ui.column({
		fill = style.night,
		fade = "#22093a",
		justify = "centre",
		gap = 20,
		motes(self.params.motes),
		{ anchor = "fill", vignette = "#000000c0" },
		{
			glow = style.blood,
			scale = 1 + beat * 0.06,
			ui.heading({
				text = string.upper(text("card")),
				width = 700,
				size = 88,
				colour = style.red,
				shadow = style.violet,
			}),
		},
		ui.heading({ text = text(content.get("hunt").description), size = 24, colour = style.lilac }),
		chase(),
		style.button({
			text = text("text_play"),
			size = 32,
			width = 300,
			line = 3,
			press = function()
				app.play("lobby")
			end,
		}),
		style.choice(false, { text = text("base:text_to_hall"), width = 300, shortcut = "base:back", press = leave }),
	})
end

return title
