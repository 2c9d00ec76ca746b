--!strict
-- Health, coins, the map, and what to do next.

local controls = require("@scripts/ui/controls")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local hud = {}

function hud.start(_self: Screen)
	app.sound("theme")
end

local function hearts(hero: Entity): Widget
	local row = ui.row({ gap = 4 })
	for heart = 1, hero.max_hp do
		local clip = if heart <= hero.hp then "idle" else "lost"
		table.insert(row, { sprite = "heart_art", sprite_clip = clip, width = 36, height = 32 })
	end
	return row
end

local function task(): { Span }
	local crystals, boss = world.count("crystal"), world.nearest({ at = vector.zero, tag = "goal" })
	if crystals > 0 then
		return markup("text_crystals", { count = crystals })
	end
	return if boss then markup("text_defeat", { name = text(boss.id) }) else markup("text_stairs")
end

local function minimap(): Widget
	local dots = {
		{ of = "hostile", colour = "#ff7ad9", size = 4 },
		{ of = "player", colour = "#ffd76a", size = 6 },
	}
	local map: Widget = { width = 192, map = { floor = "#736d86a0", wall = "#26223a", dots = dots } }
	-- These are pinned to places, and not to entities, so that they show in the dark.
	for _, object in world.objects() do
		local entity = object.entity
		if entity and (entity:is("crystal") or entity:is("stairs")) then
			local colour = if entity:is("crystal") then "#9cecff" else "#fff8e6"
			table.insert(map, { world = entity.pos, shape = "diamond", fill = colour, width = 8, height = 8 })
		end
	end
	return { anchor = "top_right", x = -16, y = 16, padding = 4, fill = "#0b0814b0", outline = "#474763", map }
end

local function banner(opacity: number): Widget
	local keys = { walk = controls.walking(), fire = controls.prompt("fire"), roll = controls.prompt("dodge") }
	return ui.column({
		anchor = "bottom",
		y = -24,
		opacity = opacity,
		style.label(text(world.map), 48),
		style.label(markup("text_controls", keys)),
	})
end

function hud.draw(self: Screen): Widget?
	local hero = app.seat and app.seat.entity
	if not hero or world.outcome then
		return nil
	end
	local left = world.match:get("arrived") + self.params.banner - world.time
	return ui.over_view({
		{
			anchor = "top_left",
			x = 16,
			y = 16,
			gap = 8,
			align = "start",
			hearts(hero),
			style.label(markup("text_coins", { coins = world.metric("coins") }), 32),
		},
		{ anchor = "top", y = 16, padding = 6, padding_x = 12, fill = "#0b0814b0", style.label(task()) },
		minimap(),
		left > 0 and banner(math.min(left, 1)),
	})
end

return hud
