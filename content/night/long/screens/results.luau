--!strict
-- The end of a run: its figures, each weapon's damage, what it unlocked and what is near, and another go.

local flourish = require("@night/presentation/flourish")
local parts = require("./parts")
local profile = require("../profile")
local shares = require("../rules/shares")
local ui = require("@scripts/ui/widgets")

local results = {}

local function header(ending: any): Widget
	local slayer = world.outcome == "loss" and world.match:get("slayer")
	local foe = if slayer and content.has(slayer) and content.get(slayer).name then content.get(slayer) else nil
	return ui.row({
		justify = "centre",
		gap = 28,
		parts.icon(content.get((app.seat :: Seat).character :: string).icon, 90),
		ui.column({
			gap = 0,
			flourish.title(text(ending.title), ending.colour),
			ui.label({ text = if foe then text("text_slain_by", { foe = text(foe.id) }) else text(ending.line) }),
			parts.note({ text = parts.setup() }),
		}),
		ui.icon(foe and parts.sprite(foe) or ending.icon, 90),
	})
end

local function damage(lines: { shares.Line }): Widget
	local list = { width = 460, align = "stretch", gap = 6, parts.note({ text = text("text_dealt"), bold = true }) }
	for _, line in lines do
		local evolved = line.id ~= line.base
		local name = `{text(line.id)} {if evolved then "★" else text("text_level", { level = line.level })}`
		table.insert(
			list,
			ui.row({
				parts.icon(content.get(line.id).icon, 32),
				ui.bar({
					grow = 1,
					height = 32,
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

--- Those of the unlocks `ids` that the player really has. A run that was altered does not keep them all.
local function kept(ids: { string }): { string }
	local records, found = profile.records(app.saved), {}
	for _, id in ids do
		if content.has(id) and profile.reached(records, content.get(id)) >= content.get(id).goal then
			table.insert(found, id)
		end
	end
	return found
end

-- Past `named` of them there is room only for their icons.
local function unlocked(ids: { string }, named: number): Widget
	local list = ui.row({ wrap = true, gap = 6, align = "start" })
	for index, id in ids do
		local def = content.get(content.get(id).opens)
		list[index] =
			ui.row({ parts.icon(def.icon, 32), #ids <= named and ui.label({ text = text(def.id), width = 152 }) })
	end
	return { gap = 6, ui.label({ text = text("text_unlocked"), bold = true, colour = flourish.GOOD }), list }
end

local function nearest(count: number): Widget
	local records = profile.records(app.saved)
	local list: Widget = { gap = 6, align = "stretch" }
	for index, unlock in profile.nearest(records, count) do
		local goal = parts.goal(unlock, records)
		goal.grow = 1
		list[1] = parts.note({ text = text("text_next"), bold = true })
		list[index + 1] = ui.row({ parts.icon(content.get(unlock.opens).icon, 32), goal })
	end
	return list
end

function results.draw(self: Screen): Widget?
	if not world.outcome then
		return nil
	end
	local params, match = self.params, world.match
	local ending = params.endings[world.outcome] or params.endings.loss
	local age = flourish.since(self, true, ending.jingle) - params.delay
	if age < 0 then
		return {}
	end
	local function button(label: string, shortcut: string?, press: () -> ()): Widget
		return ui.button({
			width = 288,
			text = text(label),
			disabled = age < params.guard,
			shortcut = shortcut,
			press = press,
		})
	end
	local earned = kept(match:get("unlocked") or {})
	return flourish.occasion(
		age,
		ending.light,
		if world.outcome == "win" then "star_art" else nil,
		ui.frame({
			width = 936,
			gap = 14,
			align = "stretch",
			outline = ending.colour,
			header(ending),
			ui.row({
				gap = 12,
				flourish.figure("text_time", ui.clock(world.time)),
				flourish.figure("text_kills", world.metric("kills")),
				flourish.figure("text_level_reached", world.metric("level")),
				flourish.figure("text_gold", if app.earns then world.metric("gold") else "-"),
			}),
			not app.earns and ui.label({ text = text("text_unpaid"), align = "centre", colour = ui.theme.accent }),
			ui.row({
				gap = 24,
				align = "start",
				damage(match:get("dealt") or {}),
				{
					width = 404,
					gap = 10,
					align = "stretch",
					#earned > 0 and unlocked(earned, params.named),
					nearest(params.nearest),
				},
			}),
			ui.row({
				gap = 12,
				align = "stretch",
				button("text_again", "reroll", app.restart),
				button("text_prepare", nil, ui.opens("long_title")),
				button("base:text_to_hall", "base:back", app.home),
			}),
		})
	)
end

return results
