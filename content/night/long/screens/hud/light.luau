--!strict
-- The light of the hour: each of `hours` is at its strongest at its `minute`, and gives way to the next.

local run = require("../../run")
local ui = require("@scripts/ui/widgets")

local light = {}

function light.draw(self: Screen): Widget
	local hours, minute = self.params.hours, run.minute()
	local now, later = hours[1], hours[1]
	for index, hour in hours do
		if hour.minute <= minute then
			-- An endless night stops short of the last, which is dawn.
			local last = #hours - if run.span().seconds then 0 else 1
			now, later = hours[math.min(index, last)], hours[math.min(index + 1, last)]
		end
	end
	local share = if later == now then 0 else (minute - now.minute) / (later.minute - now.minute)
	return ui.over_view({
		{ anchor = "fill", vignette = now.colour, opacity = 1 - share },
		{ anchor = "fill", vignette = later.colour, opacity = share },
	})
end

return light
