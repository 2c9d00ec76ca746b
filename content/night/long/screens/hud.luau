--!strict
-- Experience along the top; under it the build, the clock and the tallies; health at the bottom.

local controls = require("@scripts/ui/controls")
local parts = require("./parts")
local run = require("../run")
local ui = require("@scripts/ui/widgets")

local hud = {}

local function slot(held: Attachment?): Widget
	local evolved = held and held:is("evolved")
	return {
		width = 40,
		height = 40,
		padding = 4,
		corner = 4,
		fill = if held then ui.theme.track else "#0b081760",
		outline = if evolved then parts.EVOLVED elseif held then ui.theme.border else "#463a7360",
		sprite = held and held.def.icon,
		frame = 0,
		held and ui.label({
			anchor = "bottom_right",
			x = -2,
			y = 2,
			text = if evolved then "★" else tostring(held.level),
			bold = not evolved,
			colour = if held.level == held.def.max_level then ui.theme.accent else nil,
		}),
	}
end

local function slots(held: { Attachment }, most: number): Widget
	local row = ui.row({ gap = 3 })
	for index = 1, math.max(most, #held) do
		table.insert(row, slot(held[index]))
	end
	return row
end

local function build(hero: run.Hero): Widget
	return ui.column({
		anchor = "top_left",
		align = "start",
		gap = 3,
		slots(hero:attachments("weapon"), hero.weapon_slots),
		slots(hero:attachments("long_passive"), hero.passive_slots),
	})
end

local function health(hero: Entity, low: boolean): Widget
	local row = ui.row({
		anchor = "bottom_left",
		padding = 14,
		ui.icon("icon_heart", 32),
		ui.bar({
			width = 220,
			height = 24,
			value = hero.hp / hero.max_hp,
			colour = if low then parts.DANGER else "#2fae5f",
			ui.heading({ anchor = "centre", text = `{math.ceil(hero.hp)} / {math.ceil(hero.max_hp)}` }),
		}),
	})
	for _, blessing in hero:attachments("blessing") do
		local icon = parts.icon(blessing.def.icon, 32)
		table.insert(
			icon,
			ui.heading({ anchor = "bottom", y = 12, text = tostring(math.ceil(blessing.remaining or 0)) })
		)
		table.insert(row, icon)
	end
	return row
end

local function clock(): Widget
	local column = ui.column({ anchor = "top", gap = 4, ui.heading({ text = ui.clock(world.time), size = 32 }) })
	for _, def in content.list({ tag = "long_boss" }) do
		local boss = if world.count(def) > 0 then world.nearest({ id = def }) else nil
		if boss then
			local name = ui.heading({ anchor = "centre", text = text(def.id) })
			table.insert(
				column,
				ui.bar({ width = 380, height = 24, value = boss.hp / boss.max_hp, colour = "#c22a48", name })
			)
		end
	end
	return column
end

local function news(seconds: number): Widget?
	local latest = world.match:get("news")
	local left = if latest then latest.at + seconds - world.time else 0
	if left <= 0 then
		return nil
	end
	local words = ui.heading({ text = text(latest.id), size = 24, colour = ui.theme.accent })
	return {
		anchor = "top",
		y = 150,
		padding = 10,
		padding_x = 28,
		corner = 6,
		fill = ui.theme.veil,
		opacity = math.min(left, 1),
		words,
	}
end

function hud.draw(self: Screen): Widget
	local params, match = self.params, world.match
	local hero: run.Hero? = (app.seat :: Seat).entity :: any
	local low = not hero or hero.hp < hero.max_hp * params.low_health
	local hint = math.clamp(params.hint_seconds - world.time, 0, 1)
	return ui.over_view({
		padding = 8,
		gap = 8,
		align = "stretch",
		vignette = if low then "#c0102c50" else "#05030fb0",
		ui.bar({
			height = 22,
			value = match:get("xp") / match:get("need"),
			colour = "#3d7fe0",
			ui.heading({ anchor = "centre", text = text("text_level", { level = world.metric("level") }) }),
		}),
		{
			hero and build(hero),
			clock(),
			ui.column({
				anchor = "top_right",
				align = "end",
				ui.row({ ui.heading({ text = tostring(world.metric("kills")), size = 24 }), ui.icon("icon_skull", 24) }),
				parts.gold(world.metric("gold")),
			}),
		},
		hero and health(hero, low),
		news(params.news_seconds),
		hint > 0 and app.in_control and ui.column({
			anchor = "centre",
			y = 150,
			padding = 10,
			corner = 6,
			fill = ui.theme.veil,
			opacity = hint,
			ui.label({ text = text("text_controls", { keys = controls.walking() }) }),
			ui.label({ text = text("text_gather") }),
		}),
	})
end

return hud
