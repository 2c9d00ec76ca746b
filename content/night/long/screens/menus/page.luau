--!strict
-- A whole screen outside the match: a title and the purse, a body, and buttons that end with one that closes it.
-- The body scrolls, and what is `pinned` stays in view under it.

local backdrop = require("./backdrop")
local chosen = require("./chosen")
local flourish = require("@night/presentation/flourish")
local parts = require("../parts")
local profile = require("../../profile")
local ui = require("@scripts/ui/widgets")

return function(title: string, body: Widget, buttons: { Widget }, close: () -> (), pinned: Widget?): Widget
	local foot = ui.row({ justify = "centre", gap = 12, table.unpack(buttons) })
	table.insert(foot, ui.button({ text = text("text_back"), width = 140, shortcut = "base:back", press = close }))
	local purse = ui.panel({ anchor = "right", padding = 8, padding_x = 12, parts.gold(profile.purse(app.saved)) })
	return {
		align = "centre",
		backdrop(chosen.get("stage"), chosen.get("tier")),
		ui.column({
			width = 944,
			grow = 1,
			padding = 20,
			padding_x = 0,
			gap = 14,
			align = "stretch",
			{ align = "centre", flourish.title(text(title)), purse },
			{ grow = 1, scroll = true, align = "stretch", body },
			pinned,
			foot,
		}),
	}
end
