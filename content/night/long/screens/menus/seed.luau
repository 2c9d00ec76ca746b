--!strict
-- The seed of the next runs: typed, or put in on a keypad.

local parts = require("../parts")
local ui = require("@scripts/ui/widgets")

local seed = {}

-- Adds a digit, or with none rubs the last one out.
local function enter(self: Screen, digit: number?)
	local typed = app.saved("long_seed") or 0
	app.save("long_seed", if digit then (typed * 10 + digit) % 10 ^ self.params.digits else typed >= 10 and typed // 10)
end

-- Once pressed it takes digits from the keyboard, until any other key.
local function field(self: Screen): Widget
	local typed, state = app.saved("long_seed"), self.state
	local function key(button: string)
		local digit = tonumber(string.match(button, "^Digit(%d)$") or "")
		if digit or button == "Backspace" then
			enter(self, digit)
		else
			state.typing = false
		end
	end
	return ui.button({
		text = if state.typing then `{typed or ""}_` else tostring(typed or text("text_seed_type")),
		size = 24,
		fill = ui.theme.track,
		capture = if state.typing then key else nil,
		press = function()
			state.typing = true
		end,
	})
end

function seed.draw(self: Screen): Widget
	local keys = ui.row({ wrap = true, justify = "centre" })
	for index, label in { "1", "2", "3", "4", "5", "6", "7", "8", "9", "0", text("text_erase") } do
		local function press()
			enter(self, tonumber(label))
		end
		keys[index] = ui.button({ text = label, width = 96, padding_x = 0, press = press })
	end
	return ui.dialog(
		self.age,
		ui.frame({
			width = 360,
			gap = 12,
			align = "stretch",
			parts.note({ text = text("text_seed_line"), align = "centre" }),
			field(self),
			keys,
			ui.button({
				text = text("text_random"),
				press = function()
					app.save("long_seed", false)
				end,
			}),
			ui.button({ text = text("base:text_done"), shortcut = "base:back", press = ui.closes("long_seed") }),
		})
	)
end

return seed
