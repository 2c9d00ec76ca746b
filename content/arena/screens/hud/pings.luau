--!strict
-- The team's pings: a pin in the world or an arrow at the edge, a line that says who and where, and a sound.

local edge = require("./edge")
local style = require("../style")
local ui = require("@scripts/ui/widgets")
local vectors = require("@scripts/vectors")
local watching = require("./watching")

--- Seconds in which a pin drops into place, between its ripples, and in which it fades.
local DROP, RIPPLE, FADE = 0.2, 1, 0.5

local function badge(ping: Entity, colour: string): Widget
	return {
		width = 36,
		height = 36,
		corner = 18,
		fill = style.veil,
		outline = colour,
		line = 2,
		{ anchor = "centre", width = 28, height = 28, sprite = ping.def.icon, colour = colour },
	}
end

local function pin(ping: Entity, colour: string): Widget
	local spread, head = ping.age % RIPPLE / RIPPLE, badge(ping, colour)
	local y, ripple = -72 - math.max(1 - ping.age / DROP, 0) ^ 2 * 60, 16 + spread * 64
	head.anchor, head.y = "centre", y
	return {
		world = ping,
		{
			anchor = "centre",
			shape = "circle",
			width = ripple,
			height = ripple,
			outline = colour,
			opacity = 1 - spread,
		},
		{
			anchor = "centre",
			y = y + 22,
			shape = "triangle",
			angle = math.pi / 2,
			width = 12,
			height = 14,
			fill = colour,
		},
		head,
	}
end

local function signpost(eye: Entity, ping: Entity, colour: string): Widget
	local arrow, head = edge.arrow(eye.pos, ping.pos, colour, 28), badge(ping, colour)
	local back = vectors.unit(ping.pos - eye.pos) * 34
	head.anchor, head.x, head.y = "centre", (arrow.x :: number) - back.x, (arrow.y :: number) - back.y
	return { anchor = "fill", arrow, head }
end

local function line(ping: Entity, colour: string, answers: { Entity }, params: any): Widget
	local landmark = world.nearest({ at = ping.pos, layer = "shot", tag = "landmark", radius = params.near })
	local caller = ping.owner
	local row = ui.row({
		padding = 4,
		padding_x = 6,
		gap = 6,
		fill = style.veil,
		outline = colour,
		line = 1,
		caller ~= nil and caller.alive and style.picture(caller.def, 30),
		ui.column({
			gap = 0,
			align = "start",
			ui.label({ text = text(ping.id), colour = colour }),
			landmark and ui.label({ text = text("text_near", { place = text(landmark.id) }), colour = style.dim }),
		}),
	})
	for _, ally in answers do
		table.insert(
			row,
			ally.alive and ui.row({ gap = 0, ui.icon("arrow_icon", 14, style.green), style.picture(ally.def, 30) })
		)
	end
	return row
end

--- `state.heard` is how many answers each had when last drawn.
return function(watch: watching.Watch, params: any, state: any): Widget?
	local eye = watch.eye
	if not eye or eye.team ~= watch.team then
		return nil
	end
	local all: Widget, heard = { anchor = "fill" }, {}
	local feed = ui.column({ anchor = "top_left", x = 12, y = 170, gap = 4, align = "start" })
	for _, ping in world.find({ of = eye, at = vector.zero, layer = "shot", side = "allies", tag = "ping" }) do
		local colour, answers = style.tint(ping.def), ping:get("answers") or {}
		local before = state.heard and state.heard[ping]
		heard[ping] = #answers
		if not before then
			local urgent = ping:is("danger") or ping:is("help")
			local pan = math.clamp((ping.pos.x - eye.pos.x) / math.max(eye.sight, 1), -1, 1)
			app.sound(if urgent then "warning_sound" else "ping_sound", { pan = pan })
		elseif #answers > before then
			app.sound("answer_sound")
		end
		local mark = if edge.in_view(ping.pos) then pin(ping, colour) else signpost(eye, ping, colour)
		mark.opacity = math.min((ping.remaining or FADE) / FADE, 1)
		table.insert(all, mark)
		table.insert(feed, line(ping, colour, answers, params))
	end
	state.heard = heard
	table.insert(all, feed)
	return all
end
