--!strict
-- The end of a run: its figures, each weapon's damage, what it unlocked, and another go.

local parts = require("./parts")
local shares = require("../rules/shares")
local ui = require("@scripts/ui/widgets")

local results = {}

local function figure(label: string, value: string): Widget
	return ui.column({
		width = 209,
		padding = 8,
		gap = 2,
		corner = 6,
		fill = ui.theme.track,
		parts.note({ text = text(label) }),
		ui.heading({ text = value, size = 24 }),
	})
end

local function damage(lines: { shares.Line }): Widget
	local list =
		ui.column({ width = 500, align = "stretch", gap = 6, parts.note({ text = text("text_dealt"), bold = true }) })
	for _, line in lines do
		local evolved = line.id ~= line.base
		local name = `{text(line.id)} {if evolved then "★" else text("text_level", { level = line.level })}`
		table.insert(
			list,
			ui.row({
				parts.icon(content.get(line.id).icon, 32),
				ui.bar({
					grow = 1,
					height = 28,
					value = line.damage / math.max(lines[1].damage, 1),
					colour = if evolved then "#6d3a94" else "#33508f",
					ui.label({ anchor = "left", x = 8, text = name }),
					ui.heading({ anchor = "right", x = -8, text = parts.brief(line.damage) }),
				}),
			})
		)
	end
	return list
end

local function unlocked(ids: { string }): Widget
	local list = ui.row({ wrap = true, gap = 6, align = "start" })
	for _, id in ids do
		local def = content.get(content.get(id).opens)
		local name = #ids <= 12 and ui.label({ text = text(def.id), width = 130 })
		table.insert(list, ui.row({ gap = 4, parts.icon(def.icon, 32), name }))
	end
	return {
		width = 356,
		gap = 6,
		align = "stretch",
		parts.note({ text = text("text_unlocked"), bold = true, colour = if #ids > 0 then parts.GOOD else nil }),
		if #ids > 0 then list else parts.note({ text = text("text_nothing_new") }),
	}
end

function results.draw(self: Screen): Widget?
	if not world.outcome then
		return nil
	end
	local won, match = world.outcome == "win", world.match
	local age = parts.since(self, true, if won then "victory_jingle" else "defeat_jingle") - self.params.delay
	if age < 0 then
		return {}
	end
	local colour, guarded = if won then ui.theme.accent else parts.DANGER, age < self.params.guard
	return ui.dialog(
		age,
		ui.panel({
			width = 920,
			gap = 14,
			align = "stretch",
			outline = colour,
			ui.row({
				justify = "centre",
				gap = 16,
				ui.icon(if won then "icon_sun" else "icon_skull", 64),
				ui.heading({ text = text(if won then "text_won" else "text_lost"), size = 48, colour = colour }),
			}),
			parts.note({ text = parts.setup(), align = "centre" }),
			ui.row({
				gap = 12,
				figure("text_time", ui.clock(world.time)),
				figure("text_kills", tostring(world.metric("kills"))),
				figure("text_level_reached", tostring(world.metric("level"))),
				figure("text_gold", tostring(world.metric("gold"))),
			}),
			ui.row({
				gap = 16,
				align = "start",
				damage(match:get("dealt") or {}),
				unlocked(match:get("unlocked") or {}),
			}),
			ui.row({
				gap = 12,
				ui.button({
					width = 430,
					text = text("text_again"),
					disabled = guarded,
					shortcut = "reroll",
					press = app.restart,
				}),
				ui.button({
					width = 430,
					text = text("base:text_to_hall"),
					disabled = guarded,
					shortcut = "base:back",
					press = app.home,
				}),
			}),
		})
	)
end

return results
