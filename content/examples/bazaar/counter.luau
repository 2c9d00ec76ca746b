--!strict
-- The shop's screen.

local offers = require("@scripts/offers")
local shop = require("./shop")
local ui = require("@scripts/ui/widgets")

local counter = {}

local function stall(ware: shop.Ware, press: () -> ()): Widget
	return ui.panel({
		width = 200,
		height = 250,
		padding = 16,
		disabled = ware.price > world.metric("coins"),
		focused = { outline = ui.theme.accent, lift = 6 },
		press = press,
		ui.icon(if ware.weapon then content.get(ware.weapon).icon else "night:icon_heart", 80),
		ui.heading({ text = text(ware.weapon or "heal"), grow = 1 }),
		ware.level and ui.label({ text = text("night:text_level", { level = ware.level }) }),
		ui.heading({ text = text("coins", { coins = ware.price }), colour = ui.theme.accent }),
	})
end

function counter.draw(self: Screen): Widget?
	local offer = offers.find(app.seat :: Seat, "shop")
	if not offer then
		return nil
	end
	local stalls, leave = ui.row({ gap = 16 }), nil
	for place, ware in offer.options do
		local function press()
			app.answer(place, offer.number)
		end
		if ware.card == "leave" then
			leave = ui.button({ text = text("leave"), width = 240, press = press })
		else
			table.insert(stalls, stall(ware, press))
		end
	end
	local purse = ui.heading({ text = text("coins", { coins = world.metric("coins") }), size = 32 })
	return ui.dialog(self.age, ui.column({ gap = 24, purse, stalls, leave }))
end

return counter
