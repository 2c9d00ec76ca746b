--!strict
-- Draws nothing until the match is over.

local keys = require("./keys")
local profile = require("./profile")
local score = require("../rules/score")
local style = require("./style")
local ui = require("@scripts/ui/widgets")
local watching = require("./hud/watching")

local results = {}

local LINES = { "seconds", "objectives", "kills", "stuns", "healed", "dealt", "taken", "finish", "win" }

local function line(mine: score.Score, what: string): Widget?
	local value, coins = (mine :: any)[what], mine.earned[what] or 0
	if not value and coins == 0 then
		return nil
	end
	local figure = if what == "seconds" then style.clock(value) elseif value then tostring(math.round(value)) else ""
	return ui.row({
		ui.label({ text = text(`text_score_{what}`), bold = true, colour = style.dim, grow = 1 }),
		ui.label({ text = figure, bold = true }),
		ui.label({
			text = if coins > 0 and app.earns then `+{coins}` else "",
			width = 80,
			align = "end",
			colour = style.gold,
		}),
	})
end

--- How many coins have been counted out by now. Each that is added chinks, a little higher than the last.
local function count(self: Screen, coins: number, age: number): number
	local share = math.min(age / self.params.count, 1)
	local counted = math.round(coins * share)
	if counted ~= self.state.counted then
		self.state.counted = counted
		app.sound("coin_sound", { pitch = 1 + share / 2 })
	end
	return counted
end

local function takings(self: Screen, coins: number, age: number): Widget
	local counted = count(self, coins, age)
	return ui.row({
		padding_x = 16,
		ui.heading({
			text = `+{counted}`,
			size = 40,
			colour = style.gold,
			scale = if counted < coins then 1 + style.pulse(8) * 0.12 else 1,
		}),
		ui.icon("coin_icon", 56),
		{ grow = 1 },
		ui.icon("bag_icon", 28),
		ui.heading({ text = tostring(math.max(profile.coins() - coins + counted, 0)), colour = style.gold }),
	})
end

function results.draw(self: Screen): Widget?
	local outcome, scores = world.outcome, world.match:get("scores")
	if not outcome or not scores then
		return nil
	end
	local state, mine: score.Score = self.state, scores[watching.own_place()]
	if not state.ended then
		state.ended = self.age
		app.set_speed(1)
		app.stop_music()
		app.sound(if mine.won then "win_sound" else "loss_sound")
	end
	local age = self.age - state.ended - self.params.delay
	if age < 0 then
		return {}
	end

	local kills = outcome == "killer"
	local lines = ui.column({ align = "stretch", fill = style.night, padding = 16 })
	for _, what in LINES do
		table.insert(lines, line(mine, what) or false)
	end
	return ui.dialog(
		age,
		style.panel({
			width = 640,
			outline = if kills then style.red else style.blue,
			ui.heading({
				text = text(`text_{outcome}_win`),
				size = 40,
				padding = 12,
				fill = if kills then style.blood else style.navy,
				colour = if kills then style.red else style.blue,
			}),
			lines,
			if app.earns
				then takings(self, mine.coins, age)
				else ui.label({ text = text("text_unpaid"), align = "centre", padding = 12, colour = style.gold }),
			ui.row({
				align = "stretch",
				style.button({
					text = text("text_to_lobby"),
					grow = 1,
					press = function()
						app.play("lobby")
					end,
				}),
				keys.button({ shortcut = "rematch", grow = 1, press = app.restart }),
			}),
		})
	)
end

return results
