--!strict
-- What makes any game playable on a touch screen: the stick under a finger, a button for each action that one of the
-- player's abilities answers to, and one to pause with, which the mouse has too.

local ui = require("@scripts/ui/widgets")

local touch = {}

local GAP, MARGIN = 10, 16
--- What the toolbar takes of the right edge.
local TOOLBAR = 56

local function stick(): Widget?
	local held = app.stick
	if not held then
		return nil
	end
	local reach, knob = held.reach, held.lean * held.reach
	return {
		anchor = "top_left",
		x = held.at.x - reach,
		y = held.at.y - reach,
		width = reach * 2,
		height = reach * 2,
		shape = "circle",
		fill = "#ffffff14",
		outline = "#ffffff50",
		{
			anchor = "centre",
			x = knob.x,
			y = knob.y,
			width = reach,
			height = reach,
			shape = "circle",
			fill = "#ffffff70",
		},
	}
end

local function button(seat: Seat, ability: Attachment, side: number): Widget
	local action, icon = ability.def.action, ability.def.icon
	local on = seat:holds(action)
	local left = if ability.cooling > 0 then ability.cooling / math.max(ability.cooldown, ability.cooling) else 0
	return {
		anchor = "bottom_right",
		width = side,
		height = side,
		padding = if icon then side / 5 else 2,
		shape = "circle",
		fill = if on then ui.theme.button_focused else ui.theme.veil,
		outline = if on then ui.theme.accent else ui.theme.dim,
		line = if on then 6 else 2,
		touch = action,
		sprite = icon,
		text = if icon then nil else text(action),
		align = "centre",
		{ anchor = "fill", shape = "circle", fill = "#000000b0", sweep = -left },
	}
end

local function buttons(seat: Seat, entity: Entity, side: number, columns: number): Widget
	local all: Widget = { anchor = "fill", x = if app.is_open("toolbar") then -TOOLBAR else 0 }
	local seen = {}
	for _, ability in entity:attachments() do
		local action = ability.def.action
		if action and not seen[action] then
			local widget = button(seat, ability, side)
			widget.x, widget.y = -MARGIN - #all % columns * (side + GAP), -MARGIN - #all // columns * (side + GAP)
			table.insert(all, widget)
			seen[action] = true
		end
	end
	return all
end

function touch.draw(self: Screen): Widget?
	local seat = app.seat
	if not seat or not app.in_control or app.gamepad then
		return nil
	end
	return {
		stick() or false,
		if app.touch and seat.entity then buttons(seat, seat.entity, self.params.side, self.params.columns) else false,
		not app.is_open("toolbar") and ui.icon_button({
			anchor = "left",
			x = MARGIN,
			sprite = "icon_pause",
			opacity = if app.touch then 1 else 0.6,
			press = ui.opens("pause"),
		}),
	}
end

return touch
