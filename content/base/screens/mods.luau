--!strict
-- The installed packs, and the chosen one's details. The engine obeys the saved table "packs", of switches by id.

local pack_settings = require("./pack_settings")
local ui = require("@scripts/ui/widgets")

local mods = {}

local ERROR, WARNING, ON = ui.theme.danger, ui.theme.accent, "#7dffa5"

--- A pack goes on with all that it needs, and off with all that needs it.
local function flip(chosen: Pack)
	local switches, packs, on = app.saved("packs") or {}, app.packs, not chosen.on
	local changed = { chosen }
	for _, pack in changed do
		switches[pack.id] = on
		for _, other in packs do
			local tied = if on then table.find(pack.needs, other.id) else table.find(other.needs, pack.id)
			if tied and other.on ~= on and switches[other.id] ~= on then
				switches[other.id] = on
				table.insert(changed, other)
			end
		end
	end
	app.save("packs", switches)
end

local function entry(self: Screen, pack: Pack, chosen: boolean): Widget
	local colour = if #pack.errors > 0 then ERROR elseif #pack.warnings > 0 then WARNING else ON
	return ui.button({
		id = pack.id,
		row = true,
		gap = 10,
		padding = 10,
		padding_x = 12,
		fill = if chosen then ui.theme.button_focused else nil,
		press = function()
			self.state.chosen = pack.id
		end,
		{
			shape = "circle",
			width = 12,
			height = 12,
			fill = if pack.on then colour else ui.theme.track,
			outline = ui.theme.border,
		},
		ui.label({ text = pack.name, grow = 1, colour = if pack.on then nil else ui.theme.dim }),
		#pack.errors + #pack.warnings > 0
			and ui.label({ text = if #pack.errors > 0 then "✕" else "!", colour = colour }),
		ui.label({ text = pack.version, colour = ui.theme.dim }),
	})
end

local function details(pack: Pack): Widget
	local page = ui.column({
		id = `about {pack.id}`,
		width = 540,
		gap = 12,
		align = "stretch",
		scroll = true,
		ui.row({
			ui.label({ text = pack.name, bold = true, size = 24, grow = 1 }),
			ui.button({
				text = text(if pack.on then "text_on" else "text_off"),
				width = 120,
				disabled = pack.id == "base" or app.seat ~= nil,
				press = function()
					flip(pack)
				end,
			}),
		}),
	})
	local function say(words: string, colour: string?)
		table.insert(page, ui.label({ text = words, colour = colour }))
	end
	say(`{pack.id} {pack.version}`, ui.theme.dim)
	if pack.description ~= "" then
		say(pack.description)
	end
	if #pack.needs > 0 then
		say(text("text_needs", { packs = table.concat(pack.needs, ", ") }), ui.theme.dim)
	end
	if pack.milliseconds then
		say(text("text_script_time", { time = string.format("%.3f", pack.milliseconds) }), ui.theme.dim)
	end
	for _, problem in pack.errors do
		say(problem, ERROR)
	end
	for _, problem in pack.warnings do
		say(problem, WARNING)
	end
	table.insert(page, pack_settings(pack.id))
	return page
end

function mods.draw(self: Screen): Widget
	local packs = app.packs
	local list, shown = ui.column({ width = 300, gap = 6, align = "stretch", scroll = true }), packs[1]
	for _, pack in packs do
		shown = if pack.id == self.state.chosen then pack else shown
	end
	for _, pack in packs do
		table.insert(list, entry(self, pack, pack == shown))
	end
	return ui.dialog(
		self.age,
		ui.frame({
			gap = 12,
			align = "stretch",
			ui.title(text("text_mods")),
			ui.row({ height = 470, gap = 24, align = "stretch", list, details(shown) }),
			app.seat and ui.label({ text = text("text_mods_later"), align = "centre", colour = ui.theme.dim }),
			ui.button({
				text = text("text_done"),
				shortcut = "back",
				press = ui.closes("mods"),
			}),
		})
	)
end

return mods
