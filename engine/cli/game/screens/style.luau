--!strict
-- What the screens have in common.

local ui = require("@scripts/ui/widgets")

local style = {}

function style.label(words: any, size: number?): Widget
	return ui.label({ text = words, size = size or 24, align = "centre" })
end

function style.button(words: string, press: () -> ()): Widget
	return ui.button({ text = words, press = press, size = 24, width = 320, padding = 8, corner = 0 })
end

--- The name that the player last typed.
function style.name(): string
	return app.saved("name") or content.get("title").params.name
end

return style
