--!strict
-- A control for each `Setting` of a pack. The engine obeys the saved table "settings", of values by id.

local lists = require("@scripts/lists")
local ui = require("@scripts/ui/widgets")

local function choose(setting: Def, value: Data)
	local chosen = app.saved("settings") or {}
	chosen[setting.id] = if value == setting.default then nil else value
	app.save("settings", chosen)
end

local function slider(setting: Def, value: number): Widget
	local least, most, step = setting.min or 0, setting.max or 1, setting.step or 0.1
	return ui.row({
		ui.slider({
			grow = 1,
			value = (value - least) / (most - least),
			step = step / (most - least),
			change = function(share: number)
				local stepped = least + math.round(share * (most - least) / step) * step
				choose(setting, math.min(tonumber(string.format("%.10g", stepped)) :: number, most))
			end,
		}),
		ui.label({ text = tostring(value), width = 56, align = "end" }),
	})
end

--- A button that shows the value, and moves on to the next.
local function cycle(setting: Def, value: boolean | string): Widget
	local following: Data, words = not value, text(if value then "text_on" else "text_off")
	if type(value) == "string" then
		local keys = lists.keys(setting.options)
		following, words = keys[(table.find(keys, value) :: number) % #keys + 1], text(setting.options[value])
	end
	return ui.button({
		text = words,
		press = function()
			choose(setting, following)
		end,
	})
end

return function(pack: string): Widget
	local lines = ui.column({ align = "stretch" })
	for _, setting in content.list({ kind = "Setting", pack = pack }) do
		local value = app.setting(setting.id)
		local control = if type(value) == "number" then slider(setting, value) else cycle(setting, value)
		control.width = 220
		table.insert(lines, ui.row({ height = 44, ui.label({ text = text(setting.id), width = 310 }), control }))
		if setting.description then
			table.insert(lines, ui.label({ text = text(setting.description), colour = ui.theme.dim }))
		end
	end
	return lines
end
