--!strict
-- Experience along the top; under it the build, the clock and the tallies; health and bosses at the bottom.

local flourish = require("@night/presentation/flourish")
local parts = require("../parts")
local run = require("../../run")
local ui = require("@scripts/ui/widgets")

local hud = {}

local TRACK = 240

local function gauge(value: number, colour: string, words: string, width: number?): Widget
	return ui.bar({
		width = width,
		height = 26,
		corner = 0,
		value = value,
		colour = colour,
		{ anchor = "fill", fill = "#ffffff28", fade = "#00000040" },
		ui.heading({ anchor = "centre", text = words }),
	})
end

local function health(hero: Entity, low: boolean): Widget
	local statuses = ui.row({})
	for _, held in hero:attachments() do
		if held.def.kind == "Status" and held.def.icon then
			local left = held.remaining and ui.heading({ text = tostring(math.ceil(held.remaining)) })
			table.insert(statuses, ui.panel({ row = true, padding = 6, gap = 6, parts.icon(held.def.icon, 32), left }))
		end
	end
	local heart = ui.icon("icon_heart", 32)
	heart.scale = if low then 1.15 + 0.15 * math.sin(app.time * 9) else 1
	local words = `{math.ceil(hero.hp)} / {math.ceil(hero.max_hp)}`
	local bar = gauge(flourish.health(hero), if low then flourish.DANGER else "#2fae5f", words, 220)
	return { anchor = "bottom_left", padding = 14, gap = 8, statuses, ui.row({ heart, bar }) }
end

local function bosses(hero: Entity?): Widget
	local column = ui.column({ anchor = "bottom", y = -18, gap = 4 })
	for index, boss in run.all("long_boss", hero) do
		column[index] = gauge(flourish.health(boss), "#c22a48", text(boss.id), 380)
	end
	return column
end

-- The way from dusk to dawn, with a skull for each boss to come.
local function track(seconds: number): Widget
	local minutes = seconds / 60 * run.span().pace
	local bar = ui.bar({ width = TRACK, height = 8, corner = 0, value = world.time / seconds })
	local function mark(sprite: string, minute: number, side: number)
		local icon = ui.icon(sprite, side)
		icon.anchor, icon.x = "centre", (minute / minutes - 0.5) * TRACK
		table.insert(bar, icon)
	end
	for _, event in content.list({ kind = "Event" }) do
		local is_boss = event.enemy and table.find(content.get(event.enemy).tags or {}, "long_boss")
		if is_boss and event.minute > run.minute() and event.minute < minutes then
			mark("icon_skull", event.minute, 16)
		end
	end
	mark("icon_sun", minutes * 1.05, 16)
	return bar
end

local function news(seconds: number): Widget?
	local latest = world.match:get("news")
	local age = if latest then world.time - latest.at else seconds
	if age >= seconds or not content.has(latest.id) then
		return nil
	end
	local def = content.get(latest.id)
	local colour = if def.kind == "Event" then flourish.DANGER else ui.theme.accent
	local icon = def.icon or def.enemy and parts.sprite(content.get(def.enemy))
	return ui.frame({
		anchor = "top",
		y = 134,
		row = true,
		padding = 6,
		padding_x = 24,
		outline = colour,
		opacity = math.min(age * 6, (seconds - age) * 4, 0.92),
		icon and ui.icon(icon, 48),
		ui.heading({ text = text(def.id), size = 24, colour = colour }),
		def.description and ui.label({ text = text(def.description) }),
	})
end

function hud.draw(self: Screen): Widget
	local params, match, seconds = self.params, world.match, run.span().seconds
	local hero: run.Hero? = (app.seat :: Seat).entity :: any
	local low = not hero or hero.hp < hero.max_hp * params.low_health
	return ui.over_view({
		padding = 8,
		gap = 8,
		align = "stretch",
		vignette = if low then "#c0102c60" else nil,
		{ anchor = "top", width = app.view.x, height = 130, fill = "#05030fb0", fade = "#05030f00" },
		gauge(match:get("xp") / match:get("need"), "#3d7fe0", text("text_level", { level = world.metric("level") })),
		{
			hero and ui.column({ anchor = "top_left", align = "start", gap = 3, parts.slots(hero) }),
			ui.column({
				anchor = "top",
				gap = 4,
				ui.heading({ text = ui.clock(world.time), size = 32 }),
				seconds and track(seconds),
			}),
			ui.column({
				anchor = "top_right",
				align = "end",
				ui.row({
					gap = 6,
					ui.heading({ text = tostring(world.metric("kills")), size = 24 }),
					ui.icon("icon_skull", 24),
				}),
				parts.found(world.metric("gold")),
			}),
		},
		hero and health(hero, low),
		bosses(hero),
		news(params.news_seconds),
		flourish.controls(params.hint_seconds),
	})
end

return hud
