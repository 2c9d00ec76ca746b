--!strict
-- All about the character whose id is the args' `character`.

local kit = require("./kit")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local dossier = {}

local function close()
	app.close("dossier")
end

function dossier.draw(self: Screen): Widget
	local character = content.get(self.args.character)
	local header = style.header(character.id, close)
	table.insert(header, 1, style.picture(character, 60))
	return ui.dialog(
		self.age,
		style.panel({
			width = 920,
			padding = 16,
			gap = 8,
			header,
			kit.character(character),
			kit.glossary(kit.carried(character)),
		})
	)
end

return dossier
