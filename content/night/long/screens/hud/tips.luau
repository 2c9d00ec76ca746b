--!strict
-- The first time ever that the subject of a `Tip` comes near, a label on it says what it is for.

local ui = require("@scripts/ui/widgets")

local tips = {}

local function look_about(self: Screen, hero: Entity)
	local seen = app.saved("long_tips") or {}
	for _, tip in content.list({ kind = "Tip" }) do
		local query: Query = { of = hero, layer = tip.layer, tag = tip.about, radius = self.params.range }
		local thing = if seen[tip.id] then nil else world.nearest(query)
		if thing then
			seen[tip.id] = true
			app.save("long_tips", seen)
			self.state.shown = { id = tip.id, thing = thing, at = thing.pos, ends = world.time + self.params.seconds }
			return
		end
	end
end

function tips.draw(self: Screen): Widget?
	local shown = self.state.shown
	if not shown or world.time > shown.ends then
		local hero = (app.seat :: Seat).entity
		if hero and app.in_control and world.time >= self.params.from then
			look_about(self, hero)
		end
		return nil
	end
	shown.at = if shown.thing.alive then shown.thing.pos else shown.at
	return {
		ui.panel({
			world = shown.at,
			anchor = "bottom",
			y = -44,
			padding = 6,
			padding_x = 12,
			outline = ui.theme.accent,
			opacity = math.min(shown.ends - world.time, 0.92),
			ui.label({ text = text(shown.id) }),
			ui.label({ anchor = "bottom", y = 16, text = "▼", colour = ui.theme.accent }),
		}),
	}
end

return tips
