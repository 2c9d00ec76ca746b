--!strict
-- One more button under the pause menu. A hunt that is left can be continued.

local style = require("./style")

local leave = {}

function leave.draw(_self: Screen): Widget
	return style.button({
		anchor = "centre",
		y = 240,
		width = 340,
		text = text("text_to_lobby"),
		press = function()
			app.play("lobby")
		end,
	})
end

return leave
