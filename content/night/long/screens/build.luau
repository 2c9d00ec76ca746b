--!strict
-- Either side of the pause menu: what the hero carries, and its stats.

local figures = require("./figures")
local parts = require("./parts")
local ui = require("@scripts/ui/widgets")

local build = {}

local function side(x: number, title: string): Widget
	local heading = ui.heading({ text = text(title), colour = ui.theme.accent })
	return ui.panel({ anchor = "centre", x = x, width = 290, padding = 14, gap = 6, align = "stretch", heading })
end

function build.draw(self: Screen): Widget?
	local hero = (app.seat :: Seat).entity
	if not hero or not app.is_open("base:pause") then
		return nil
	end
	local carried, stats = side(-328, "text_build"), side(328, hero.id)
	for _, tag in { "weapon", "long_passive" } do
		for _, held in hero:attachments(tag) do
			local evolved = held:is("evolved")
			local level = if evolved
				then parts.note({ text = text("text_evolved") })
				else parts.pips(held.level, held.def.max_level or 1)
			table.insert(
				carried,
				ui.row({
					parts.icon(held.def.icon, 32),
					{
						grow = 1,
						gap = 2,
						ui.label({ text = text(held.id), colour = if evolved then parts.EVOLVED else nil }),
						level,
					},
					tag == "weapon" and parts.note({ text = parts.brief(world.tally(held.id).damage) }),
				})
			)
		end
	end
	table.insert(stats, { height = 108, sprite = hero.def.icon })
	table.insert(stats, ui.label({ text = text(hero.def.description or {}), align = "centre" }))
	for _, stat in self.params.stats do
		table.insert(stats, figures.of_hero(hero, stat))
	end
	table.insert(stats, parts.note({ text = parts.setup(), align = "centre", padding = 6, padding_x = 0 }))
	return { carried, stats }
end

return build
