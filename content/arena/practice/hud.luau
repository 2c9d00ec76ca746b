--!strict
-- What the practice room adds to the HUD.

local hitboxes = require("./hitboxes")
local keys = require("../screens/keys")
local style = require("../screens/style")
local ui = require("@scripts/ui/widgets")

local hud = {}

local function figure(words: string, amount: number): Widget
	return ui.row({
		ui.label({ text = text(words), colour = style.dim, grow = 1 }),
		ui.heading({ text = tostring(math.round(amount)), colour = style.gold }),
	})
end

function hud.draw(_self: Screen): Widget
	local eye, dealt = (app.seat :: Seat).entity :: Entity, world.match:get("dealt")
	local function button(action: string, press: () -> ()): Widget
		return keys.button({ shortcut = action, padding = 6, padding_x = 10, press = press })
	end
	return ui.over_view({
		clip = true,
		not world.options.no_hitboxes and hitboxes(eye),
		style.panel({
			anchor = "top_right",
			x = -12,
			y = 10,
			padding = 10,
			gap = 6,
			fill = style.veil,
			figure("text_last_hit", dealt.last),
			figure("text_score_dealt", dealt.total),
			ui.row({
				button("practice_setup", function()
					app.open("practice_menu")
				end),
					-- A gamepad has no button to spare, and resets from the menu.
				not app.gamepad and button("practice_reset", function()
						app.order("arena:reset")
					end),
			}),
		}),
	})
end

return hud
