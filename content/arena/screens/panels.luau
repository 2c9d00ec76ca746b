--!strict
-- The shop on the left and the inventory on the right. They are one screen, so that both can be open and the focus
-- can cross between them. Its args say which is open at first.

local inventory = require("./inventory")
local shop = require("./shop")
local style = require("./style")
local tabs = require("./tabs")
local ui = require("@scripts/ui/widgets")

local panels = {}

local SLIDE = 0.15

function panels.start(self: Screen)
	self.state.opened, self.state.shop = {}, {}
	for panel in self.args do
		self.state.opened[panel] = app.time
	end
end

function panels.draw(self: Screen): Widget
	local opened = self.state.opened
	local function toggle(panel: string)
		opened[panel] = if opened[panel] then nil else app.time
		if not next(opened) then
			app.close("panels")
		end
	end
	local function panel(name: string, side: number, width: number, body: Widget, above: Widget?): Widget
		local away = math.max(1 - (app.time - opened[name]) / SLIDE, 0) ^ 2
		return style.panel({
			id = name,
			anchor = if side < 0 then "left" else "right",
			x = side * (away * 80 - 16),
			opacity = 1 - away,
			width = width,
			height = app.view.y - 148,
			padding = 12,
			gap = 8,
			style.header(`open_{name}`, function()
				toggle(name)
			end),
			above,
			{ grow = 1, scroll = true, align = "stretch", padding_x = 6, body },
		})
	end
	return ui.over_view({
		opened.shop and panel("shop", -1, 534, shop(self.state.shop)),
		opened.inventory and panel("inventory", 1, 340, inventory()),
		tabs(toggle),
	})
end

return panels
