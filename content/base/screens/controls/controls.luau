--!strict
-- Every action of every pack, with its buttons. A page for each pack.

local bindings = require("./bindings")
local controls = require("@scripts/ui/controls")
local ui = require("@scripts/ui/widgets")

local screen = {}

local CELL, GAP = 140, 8
--- How many buttons an action can be given on the keyboard and on the gamepad, unless it came with more.
local KEYS, PADS = 2, 1
--- Seconds in which a second press confirms a reset.
local SURE = 3

local function cell(widget: Widget): Widget
	widget.width, widget.height, widget.padding, widget.padding_x, widget.bold = CELL, 36, 2, 4, false
	return ui.button(widget)
end

--- The cells of one device: those that `action` has, then empty ones up to `least`.
local function cells(action: Def, buttons: { string }, rivals: { [string]: { Def } }, pad: boolean): Widget
	local own = {}
	for _, button in buttons do
		if controls.is_pad(button) == pad then
			table.insert(own, button)
		end
	end
	local least = if pad then PADS else KEYS
	local group = ui.row({ wrap = true, gap = GAP, width = least * (CELL + GAP) - GAP })
	for place = 1, math.max(least, #own) do
		local button: string? = own[place]
		local clashes = button and #rivals[button] > 0
		table.insert(
			group,
			cell({
				text = if button then controls.name(button) .. (if clashes then " !" else "") else "···",
				colour = if clashes then ui.theme.danger elseif button then nil else ui.theme.dim,
				outline = if clashes then ui.theme.danger else nil,
				press = function()
					app.open("rebind", { action = action.id, pad = pad, old = button })
				end,
			})
		)
	end
	return group
end

local function gesture(action: Def): Widget
	if (action.gesture or "Press") == "Press" then
		return { width = CELL }
	end
	local toggled = app.is_toggled(action.id)
	return cell({
		text = text(if toggled then "text_toggle" else "text_hold"),
		press = function()
			bindings.set_toggled(action.id, not toggled)
		end,
	})
end

local function entry(action: Def, buttons: { string }, rivals: { [string]: { Def } }): Widget
	local lines = ui.column({
		gap = 2,
		align = "stretch",
		ui.row({
			gap = GAP,
			ui.label({ text = if action.name then text(action.id) else action.id, grow = 1 }),
			gesture(action),
			cells(action, buttons, rivals, false),
			cells(action, buttons, rivals, true),
		}),
	})
	for _, button in buttons do
		local names = {}
		for _, rival in rivals[button] do
			table.insert(names, text(rival.id))
		end
		if #names > 0 then
			local words = text("text_conflict", { button = controls.name(button), actions = table.concat(names, ", ") })
			table.insert(lines, ui.label({ text = words, align = "end", colour = ui.theme.danger }))
		end
	end
	return lines
end

local function page(pack: string): Widget
	local layout = bindings.current()
	local conflicts = bindings.conflicts(layout, false)
	local list =
		ui.column({ id = pack, grow = 1, height = 0, scroll = true, gap = 6, padding_x = 10, align = "stretch" })
	for _, action in content.list({ kind = "Action", pack = pack }) do
		table.insert(list, entry(action, layout[action.id], conflicts[action.id]))
	end
	return list
end

local function tabs(self: Screen, shown: string): Widget
	local row = ui.row({ wrap = true, justify = "centre" })
	for _, pack in app.packs do
		if content.list({ kind = "Action", pack = pack.id })[1] then
			local chosen = pack.id == shown
			local tab = ui.button({
				text = if pack.id == "base" then text("text_general") else pack.name,
				padding = 8,
				autofocus = chosen,
				fill = if chosen then ui.theme.button_focused else ui.theme.track,
				press = function()
					self.state.pack = pack.id
				end,
				chosen and { anchor = "bottom", width = 48, height = 4, fill = ui.theme.accent },
			})
			table.insert(row, if pack.id == "base" then 1 else #row + 1, tab)
		end
	end
	return row
end

local function heading(words: string, cells_wide: number): Widget
	local width = cells_wide * (CELL + GAP) - GAP
	return ui.label({ text = text(words), width = width, align = "centre", colour = ui.theme.dim })
end

--- `args.pack` names the page to start on.
function screen.draw(self: Screen): Widget
	local shown, asked = self.state.pack or self.args.pack or "base", app.time < (self.state.sure_until or 0)
	return ui.dialog(
		self.age,
		ui.frame({
			width = 920,
			height = 688,
			padding = 16,
			gap = 10,
			align = "stretch",
			ui.title(text("text_controls")),
			tabs(self, shown),
			ui.row({
				justify = "end",
				gap = GAP,
				padding_x = 10,
				heading("text_keyboard", KEYS),
				heading("text_gamepad", PADS),
			}),
			page(shown),
			ui.row({
				ui.button({
					text = text(if asked then "text_sure" else "text_reset"),
					width = 440,
					press = function()
						self.state.sure_until = if asked then nil else app.time + SURE
						if asked then
							bindings.reset()
						end
					end,
				}),
				ui.button({ text = text("text_done"), width = 440, shortcut = "back", press = ui.closes("controls") }),
			}),
		})
	)
end

return screen
