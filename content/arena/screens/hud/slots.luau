--!strict
-- The passive and the abilities, with the prompt to interact or their details above.

local keys = require("../keys")
local kit = require("../kit")
local style = require("../style")
local ui = require("@scripts/ui/widgets")

local function slot(key: string, side: number, ability: Attachment?): Widget
	local cooling = if ability then ability.cooling else 0
	local ready = ability ~= nil and cooling == 0 and not ability.owner:is("helpless")
	local picture = ability and style.picture(ability.def, side - 8)
	if picture and not ready then
		picture.opacity = 0.45
	end
	local cap = keys.cap(key)
	cap.anchor, cap.x, cap.y = "top_left", -8, -8
	return ui.column({
		width = 108,
		gap = 2,
		opacity = if ability then 1 else 0.35,
		ui.column({
			width = side,
			height = side,
			padding = 4,
			line = 3,
			fill = if ready then style.violet elseif ability then "#74747f" else style.night,
			outline = if ready then style.lilac else style.grey,
			glow = if ready then string.format("%s%02x", style.lilac, 130 + style.pulse(0.6) * 90) else nil,
			picture,
			ability and cooling > 0 and { anchor = "fill", fill = "#000000a0", sweep = -cooling / ability.cooldown },
			cooling > 0 and ui.heading({ anchor = "centre", text = tostring(math.ceil(cooling)) }),
			cap,
		}),
		ui.label({
			text = if ability then text(ability.id) else "",
			height = 20,
			align = "centre",
			colour = if ready then style.white else style.dim,
		}),
	})
end

local function prompt(eye: Entity): Widget?
	local work = eye:attachment("work")
	local thing = work and world.nearest({ of = eye, tag = work.def.params.tag, radius = work.range, seen = true })
	return thing
		and style.panel({
			padding = 8,
			padding_x = 14,
			gap = 6,
			outline = style.blue,
			ui.heading({ text = keys.advice("text_hold", "interact", { key = keys.name("interact") }) }),
			ui.bar({ value = thing:get("progress") or 0, corner = 0, colour = "#2f55e0", outline = style.blue }),
		})
end

return function(eye: Entity): Widget
	local by_action: { [string]: Attachment }, defs = {}, {}
	for _, carried in eye:attachments() do
		by_action[carried.def.action or ""] = carried
		table.insert(defs, carried.def)
	end
	local row = ui.row({ gap = 0, align = "end", touch = "show_details", slot("P", 50, eye:attachment("trait")) })
	for _, action in kit.SLOTS do
		if by_action[action] or action ~= "arena:attack" then
			table.insert(row, slot(keys.name(action), 64, by_action[action]))
		end
	end
	local details = (app.seat :: Seat):holds("show_details")
	return ui.column({
		anchor = "bottom",
		y = -8,
		gap = 20,
		if details then style.panel({ width = 820, padding = 16, kit.abilities(defs) }) else prompt(eye) or false,
		row,
	})
end
