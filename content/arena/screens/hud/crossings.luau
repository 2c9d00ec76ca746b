--!strict
-- What can be done with the window or the pallet at hand. Each is explained from farther off until it has been done.

local crossings = require("../../maps/crossings")
local keys = require("../keys")
local profile = require("../profile")
local style = require("../style")
local ui = require("@scripts/ui/widgets")

--- A sign under a crossing, clear of the nameplates, or over it if that would hide the player.
local function sign(eye: Entity, crossing: crossings.Crossing, widget: Widget): Widget
	local under = eye.pos.y < crossing.at.y + eye.radius
	widget.world, widget.anchor, widget.y = crossing.at, if under then "top" else "bottom", if under then 34 else -34
	widget.padding, widget.padding_x, widget.fill, widget.outline = 4, 8, style.veil, style.gold
	return ui.row(widget)
end

local function words(id: string): Widget
	return ui.label({ text = text(id), colour = style.gold })
end

--- A pallet that one of its side's abilities can `reach`.
local function pallet(eye: Entity, all: { vector }, kind: crossings.Kind, reach: number, params: any): Widget?
	local lesson = if kind == "standing" then "drop" else "smash"
	local known = profile.knows(lesson)
	local found = crossings.nearest(all, kind, eye.pos, if known then reach else params.teach)
	if not found then
		return nil
	end
	local near = vector.magnitude(found.at - eye.pos) <= reach
	local boot = eye:attachment("smash")
	if boot and boot.winding then
		profile.learn(lesson)
		local done = 1 - boot.winding / boot.windup
		return sign(eye, found, { ui.bar({ width = 80, height = 10, corner = 0, value = done, colour = style.gold }) })
	end
	local cap = keys.cap(keys.name("interact"))
	cap.opacity = if near then 1 else 0.5
	return sign(eye, found, { cap, words(if near then `text_{lesson}` else `text_lesson_{lesson}`) })
end

local function window(eye: Entity, all: { vector }, params: any): Widget?
	local lesson = `vault_{eye.team}`
	local found = if profile.knows(lesson) then nil else crossings.nearest(all, "window", eye.pos, params.teach)
	if not found then
		return nil
	elseif vector.magnitude(found.at - eye.pos) < world.tile_size / 2 then
		profile.learn(lesson)
		app.sound("ready_sound")
	end
	return sign(eye, found, { words(`text_lesson_{lesson}`) })
end

return function(eye: Entity, params: any): Widget?
	if not app.in_control or world.time < world.match:get("starts") then
		return nil
	end
	local all, boot, hand = crossings.all(), eye:attachment("smash"), eye:attachment("work")
	local reach = hand and hand.def.behaviours.drop.params.reach
	if reach and (app.seat :: Seat):holds("interact") and crossings.nearest(all, "dropped", eye.pos, reach) then
		profile.learn("drop")
	end
	return boot and pallet(eye, all, "dropped", boot.range, params)
		or reach and pallet(eye, all, "standing", reach, params)
		or window(eye, all, params)
end
