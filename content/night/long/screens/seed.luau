--!strict
-- A keypad for the seed of the next runs.

local parts = require("./parts")
local ui = require("@scripts/ui/widgets")

local seed = {}

local function close()
	app.close("long_seed")
end

function seed.draw(self: Screen): Widget
	local typed: number? = app.saved("long_seed") or nil
	local keys = ui.row({ wrap = true, justify = "centre", width = 312 })
	for _, digit in { 1, 2, 3, 4, 5, 6, 7, 8, 9, 0 } do
		local function press()
			app.save("long_seed", ((typed or 0) * 10 + digit) % 10 ^ self.params.digits)
		end
		table.insert(keys, ui.button({ text = tostring(digit), width = 56, padding_x = 0, press = press }))
	end
	return ui.dialog(
		self.age,
		ui.panel({
			width = 360,
			align = "stretch",
			ui.heading({
				text = if typed then tostring(typed) else text("text_random"),
				size = 32,
				colour = ui.theme.accent,
			}),
			parts.note({ text = text("text_seed_line"), align = "centre" }),
			keys,
			ui.button({
				text = text("text_random"),
				press = function()
					app.save("long_seed", false)
				end,
			}),
			ui.button({ text = text("base:text_done"), shortcut = "base:back", press = close }),
		})
	)
end

return seed
