--!strict
-- What several screens share. Only this pack's scripts can change the settings, which are its saved data.

local ui = require("@scripts/ui/widgets")

local buttons = {}

function buttons.toggle_mute()
	app.save("muted", not app.settings.muted)
end

function buttons.toggle_fullscreen()
	app.save("fullscreen", not app.settings.fullscreen)
end

function buttons.mute(): Widget
	return ui.icon_button({
		sprite = if app.settings.muted then "icon_muted" else "icon_sound",
		press = buttons.toggle_mute,
	})
end

function buttons.fullscreen(): Widget
	return ui.icon_button({ sprite = "icon_fullscreen", press = buttons.toggle_fullscreen })
end

return buttons
