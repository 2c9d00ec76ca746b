--!strict
-- The clock, and under it the survivors. Their own side also sees how each is faring.

local style = require("../style")
local time_left = require("../../rules/time_left")
local ui = require("@scripts/ui/widgets")
local watching = require("./watching")

--- What an ally is doing or suffering, as a badge.
local function badge(entity: Entity): string?
	if entity:get("chased") then
		return "swipe_icon"
	elseif entity:attachment("bleeding") then
		return "bleeding_icon"
	end
	local seat = entity.seat
	return if seat and seat:holds("interact") then "objective_art" else nil
end

local function survivor(watch: watching.Watch, entity: Entity, character: string): Widget
	local known = entity.alive and watch.team == "survivors"
	local portrait, sign = style.picture(content.get(character), 40), if known then badge(entity) else nil
	local share = style.health(entity)
	portrait.opacity = if entity.alive then 1 else 0.35
	return {
		fill = style.veil,
		outline = if known and entity:get("chased")
			then style.red
			elseif entity == watch.eye then style.white
			else style.grey,
		portrait,
		not entity.alive and { anchor = "fill", padding = 2, sprite = "cross_icon", colour = style.red },
		known and {
			anchor = "bottom",
			y = 6,
			width = 40,
			height = 4,
			value = share,
			fill = style.blood,
			colour = style.green,
		},
		sign and { anchor = "top_right", x = 5, y = -5, width = 20, height = 20, sprite = sign },
	}
end

return function(watch: watching.Watch, params: any): Widget
	-- The clock is kept in single precision, which must not round 1:13 up to 1:14.
	local left, jump = math.max(math.ceil(time_left() - 0.01), 0), world.match:get("jump")
	local flash = if jump then math.max(1 - (world.time - jump.when) / params.flash, 0) else 0
	local urgent, lit = left < params.urgent, flash > 0 and (flash * 6 % 2 < 1.2 or app.settings.flashes < 1)
	local row = ui.row({ gap = 6 })
	for _, member in watch.roster do
		if member.team == "survivors" then
			table.insert(row, survivor(watch, member.entity, member.character))
		end
	end
	return ui.column({
		anchor = "top",
		y = 10,
		ui.heading({
			text = style.clock(left),
			size = 32,
			width = 150,
			padding = 4,
			line = 3,
			fill = if not lit then style.veil elseif jump.by > 0 then style.rust else style.navy,
			outline = if lit then style.white elseif urgent then style.red else style.purple,
			colour = if urgent and not lit then style.red else style.white,
			scale = 1 + flash * 0.2 + (if urgent then style.pulse(1) * 0.1 else 0),
		}),
		row,
		flash > 0 and not world.match:get("last_man") and ui.heading({
			anchor = "top",
			x = 130,
			y = flash * 20,
			text = text("text_seconds", { amount = string.format("%+d", jump.by) }),
			size = 24,
			colour = if jump.by > 0 then style.red else style.blue,
			opacity = math.min(flash * 3, 1),
		}),
	})
end
