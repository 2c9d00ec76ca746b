--!strict
-- Points the way to each chest, shrine and boss that is out of sight, and shows how far a prayer has got.

local flourish = require("@night/presentation/flourish")
local parts = require("../parts")
local run = require("../../run")
local ui = require("@scripts/ui/widgets")
local vectors = require("@scripts/vectors")

local pointers = {}

local function pointer(thing: Entity, inset: number): Widget?
	local offset = (app.project(thing.pos) or app.size / 2) - app.size / 2
	local half = app.view / 2
	if math.abs(offset.x) < half.x and math.abs(offset.y) < half.y then
		local charge = thing:get("charge")
		return charge
			and ui.bar({ world = thing, y = -52, width = 72, height = 12, value = charge, colour = "#5ff2c8" })
	end
	local at = offset / math.max(math.abs(offset.x) / (half.x - inset), math.abs(offset.y) / (half.y - inset * 2))
	local tip = vectors.unit(offset) * 29
	local colour = if thing:is("long_boss") then flourish.DANGER else ui.theme.accent
	return {
		anchor = "centre",
		x = at.x,
		y = at.y,
		width = 40,
		height = 40,
		padding = 6,
		shape = "circle",
		fill = ui.theme.track,
		outline = colour,
		sprite = parts.sprite(thing.def),
		{
			anchor = "centre",
			x = tip.x,
			y = tip.y,
			width = 12,
			height = 14,
			shape = "triangle",
			fill = colour,
			angle = vectors.angle(tip),
		},
	}
end

function pointers.draw(self: Screen): Widget
	local all: Widget = {}
	for _, tag in { "landmark", "long_boss" } do
		for _, thing in run.all(tag, (app.seat :: Seat).entity) do
			table.insert(all, pointer(thing, self.params.inset) or false)
		end
	end
	return all
end

return pointers
