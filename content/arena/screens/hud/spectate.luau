--!strict
-- What a dead player has in place of the slots.

local keys = require("../keys")
local offers = require("@scripts/offers")
local style = require("../style")
local ui = require("@scripts/ui/widgets")
local watching = require("./watching")

--- For whoever is being watched, if the rules have offered that body.
local function take_over(watch: watching.Watch, state: any): Widget?
	local offer = offers.find(app.seat :: Seat, "take_over")
	local option = offer and table.find(offer.options, watch.eye)
	if not offer or not option then
		return nil
	end
	local function press()
		state.speed = 1
		app.set_speed(1)
		app.answer(option, offer.number)
	end
	return keys.button(
		{ shortcut = "interact", padding = 10, fill = style.navy, outline = style.blue, press = press },
		text("text_take_over", { name = text((watch.eye :: Entity).id) })
	)
end

return function(watch: watching.Watch, params: any, state: any): Widget
	local function cycle(step: number, action: string, words: string): Widget
		return keys.button({
			shortcut = action,
			padding = 8,
			padding_x = 12,
			press = function()
				state.seat = watching.living(watch.roster, state.seat + step, step)
			end,
		}, words)
	end
	local function hurry()
		state.speed = state.speed % #params.speeds + 1
		app.set_speed(params.speeds[state.speed])
	end
	return {
		anchor = "fill",
		fill = "#80808830",
		not world.outcome and ui.column({
			anchor = "bottom",
			y = -16,
			ui.heading({ text = text("text_spectating"), size = 32, colour = "#d8d8e0" }),
			ui.row({
				cycle(-1, "base:left", "<"),
				ui.heading({ text = text(watch.roster[state.seat].character), width = 180 }),
				cycle(1, "base:right", ">"),
			}),
			ui.row({
				take_over(watch, state) or false,
				keys.button(
					{ shortcut = "sprint", padding = 10, press = hurry },
					text("text_fast_forward", { times = params.speeds[state.speed] })
				),
			}),
		}),
	}
end
