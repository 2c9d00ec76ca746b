--!strict
-- The revolver's cylinder, its charge, and a button that reloads it early.

local ui = require("@scripts/ui/widgets")

local rounds = {}

local function reload()
	app.order("armoury:reload")
end

function rounds.draw(_self: Screen): Widget?
	local player = (app.seat :: Seat).entity
	local revolver = player and player:attachment("revolver")
	if not revolver then
		return nil
	end
	local params, left, drawn = revolver.params, revolver:get("rounds"), revolver:get("drawn")
	local cylinder = ui.row({ gap = 4 })
	for round = 1, params.rounds do
		table.insert(
			cylinder,
			{ width = 12, height = 24, corner = 4, fill = if round <= left then "#ffb347" else ui.theme.border }
		)
	end
	return ui.over_view({
		ui.column({
			anchor = "bottom",
			padding = 16,
			left > 0
				and left < params.rounds
				and ui.button({ text = text("reload"), padding = 6, shortcut = "reload", press = reload }),
			ui.heading({ text = if left > 0 then `{left} / {params.rounds}` else text("reloading") }),
			cylinder,
			ui.bar({ width = 92, height = 8, value = if drawn then (world.time - drawn) / params.charge else 0 }),
		}),
	})
end

return rounds
