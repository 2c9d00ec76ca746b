--!strict
-- Either side of the pause menu: what the hero carries, and its stats.

local figures = require("./figures")
local parts = require("./parts")
local run = require("../run")
local ui = require("@scripts/ui/widgets")

local build = {}

local function side(x: number, title: string): Widget
	local heading = ui.heading({ text = text(title), colour = ui.theme.accent })
	return ui.frame({
		anchor = "centre",
		x = x,
		width = 296,
		height = 640,
		padding = 16,
		gap = 4,
		align = "stretch",
		heading,
	})
end

local function item(held: Attachment): Widget
	local evolved = held:is("evolved")
	local level = if evolved then parts.note({ text = text("text_evolved") }) else parts.pips(held.def, held.level, 9)
	local name = ui.label({ text = text(held.id), colour = if evolved then parts.EVOLVED else nil })
	return ui.row({
		padding = 2,
		padding_x = 6,
		height = 44,
		fill = ui.theme.track,
		parts.icon(held.def.icon, 32),
		{ grow = 1, name, level },
		not held:is("long_passive") and parts.note({ text = parts.brief(world.tally(held.id).damage) }),
	})
end

function build.draw(self: Screen): Widget?
	local hero = (app.seat :: Seat).entity
	if not hero or not app.is_open("base:pause") then
		return nil
	end
	local carried, stats = side(-328, "text_build"), side(328, hero.id)
	for _, list in { run.weapons(hero), hero:attachments("long_passive") } do
		for _, held in list do
			table.insert(carried, item(held))
		end
	end
	table.insert(stats, { height = 72, sprite = hero.def.icon })
	table.insert(stats, ui.label({ text = text(hero.def.description or {}), align = "centre" }))
	table.insert(stats, { grow = 1 })
	for _, stat in self.params.of_weapons do
		table.insert(stats, figures.of_weapons(hero, stat))
	end
	for _, stat in self.params.of_hero do
		table.insert(stats, figures.of_hero(hero, stat))
	end
	table.insert(stats, parts.note({ text = parts.setup(), align = "centre", padding = 8, padding_x = 0 }))
	return { carried, stats }
end

return build
