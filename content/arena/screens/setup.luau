--!strict
-- The part of Ready Up that sets the match: its map, the number of survivors, and each side's bots.

local profile = require("./profile")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local function saves(key: string, value: Data): () -> ()
	return function()
		app.save(key, value)
	end
end

local function maps(): Widget
	local row, chosen = ui.row({ gap = 4, wrap = true }), profile.map()
	local function card(id: string, picture: Widget, name: string)
		table.insert(
			row,
			style.choice(id == chosen, {
				id = id,
				row = true,
				gap = 8,
				width = 209,
				padding = 4,
				padding_x = 6,
				press = saves("map", id),
				picture,
				ui.label({ text = name, grow = 1 }),
			})
		)
	end
	for _, map in profile.maps() do
		card(map.id, style.picture(map, 40), text(map.id))
	end
	card("random", ui.icon("dice_icon", 40), text("text_random_map"))
	return row
end

--- A button that steps through the levels, from the slowest to react.
local function level(team: string): Widget
	local levels, chosen = content.list({ kind = "BotLevel" }), profile.bot_level(team)
	table.sort(levels, function(a: Def, b: Def)
		return a.reaction > b.reaction
	end)
	local next_up = levels[(table.find(levels, content.get(chosen)) or 0) % #levels + 1]
	return style.choice(false, {
		row = true,
		width = 230,
		padding = 8,
		padding_x = 10,
		press = saves(`{team}_level`, next_up.id),
		ui.label({ text = text(`text_bots_{team}`), grow = 1 }),
		ui.heading({ text = text(chosen), colour = style.gold }),
	})
end

return function(): Widget
	local params = content.get("hunt").params
	local row = ui.row({ gap = 4, ui.label({ text = text("text_survivors"), grow = 1 }) })
	for count = params.fewest, params.most do
		local press = saves("survivors", count)
		table.insert(
			row,
			style.choice(
				count == profile.survivors(),
				{ text = tostring(count), padding = 8, padding_x = 10, press = press }
			)
		)
	end
	table.insert(row, level("survivors"))
	table.insert(row, level("killer"))
	local map = profile.map()
	local about = if map == "random" then "text_random_map_about" else content.get(map).description
	return { gap = 6, align = "stretch", maps(), ui.label({ text = text(about or ""), colour = style.dim }), row }
end
