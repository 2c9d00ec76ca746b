--!strict
-- Teaches the controls one at a time. A lesson that has been followed is saved, and never shown again.

local keys = require("../keys")
local profile = require("../profile")
local style = require("../style")
local ui = require("@scripts/ui/widgets")

--- All but the first are actions.
local LESSONS: { [string]: { string } } = {
	survivors = { "move", "sprint", "show_details", "interact", "ping" },
	killer = { "move", "sprint", "show_details", "attack", "cancel_windup" },
}

return function(eye: Entity): Widget?
	local seat = app.seat :: Seat
	if not app.in_control or world.time < world.match:get("starts") then
		return nil
	end
	local lessons: { string } = LESSONS[eye.team :: string] or {}
	for _, lesson in lessons do
		if profile.knows(lesson) then
			continue
		end
		if if lesson == "move" then seat.movement ~= vector.zero else seat:holds(lesson) then
			profile.learn(lesson)
			app.sound("ready_sound")
		end
		if seat:holds("show_details") then
			return nil
		end
		local words = `text_lesson_{lesson}`
		return ui.row({
			anchor = "top",
			y = 124,
			padding = 8,
			padding_x = 12,
			fill = style.veil,
			outline = style.gold,
			keys.cap(if lesson == "move" then keys.walking() elseif app.touch then text(lesson) else keys.name(lesson)),
			touch = if lesson == "move" then nil else lesson,
			ui.label({
				text = if lesson == "move" then text(words) else keys.advice(words, lesson),
				colour = style.gold,
			}),
		})
	end
	return nil
end
