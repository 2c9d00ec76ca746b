--!strict

local timing = require("./timing")
local controls = require("@scripts/ui/controls")
local ui = require("@scripts/ui/widgets")
local vectors = require("@scripts/vectors")

local SIDE = 120

local dial = {}

local function disc(colour: string, sweep: number?, side: number?): Widget
	return {
		anchor = "centre",
		shape = "circle",
		width = side or SIDE,
		height = side or SIDE,
		fill = colour,
		sweep = sweep,
	}
end

function dial.draw(_self: Screen): Widget?
	local player = (app.seat :: Seat).entity
	local check: timing.Check? = player and player:get("check")
	if not check then
		return nil
	end
	local turn = (world.time - check.began) / check.seconds
	local needle, tip = disc("#ffffff", nil, 18), vectors.heading(2 * math.pi * (turn - 0.25)) * SIDE * 0.42
	needle.x, needle.y = tip.x, tip.y
	return {
		anchor = "centre",
		y = -130,
		disc(ui.theme.border),
		disc("#5dff9a", check.to),
		disc(ui.theme.border, check.from),
		disc("#0b0817", nil, SIDE * 0.68),
		needle,
		ui.heading({ anchor = "centre", width = SIDE, text = controls.prompt("steady"), size = 32 }),
	}
end

return dial
