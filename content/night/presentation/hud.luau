--!strict
-- Experience along the top; under it health, the clock and kills; the weapons at the bottom.

local flourish = require("./flourish")
local ui = require("@scripts/ui/widgets")

local hud = {}

local HEALTH, DANGER, EXPERIENCE = "#2ecc71", "#e74c3c", "#3d8fe0"

local function experience(player: Entity): Widget
	local have, need = math.floor(player:get("xp") or 0), player:get("need") or 1
	return ui.bar({
		height = 26,
		value = have / need,
		colour = EXPERIENCE,
		ui.heading({ anchor = "left", x = 10, text = text("text_level", { level = player:get("level") or 1 }) }),
		ui.heading({ anchor = "centre", text = `{have} / {need}` }),
	})
end

local function health(player: Entity?, low: boolean): Widget
	local hp, share = if player then math.ceil(player.hp) else 0, if player then flourish.health(player) else 0
	return ui.row({
		anchor = "top_left",
		ui.icon("icon_heart", 32),
		ui.bar({ width = 160, height = 18, value = share, colour = if low then DANGER else HEALTH }),
		ui.heading({ text = tostring(hp), size = 24, colour = if low then DANGER else nil }),
	})
end

local function weapons(player: Entity): Widget
	local row = ui.row({ anchor = "bottom_left", padding = 12, gap = 6 })
	for _, weapon in player:attachments() do
		if not weapon:is("weapon") and not weapon:is("classic_weapon") then
			continue
		end
		table.insert(row, {
			width = 48,
			height = 48,
			padding = 8,
			corner = 4,
			fill = ui.theme.track,
			outline = ui.theme.border,
			sprite = weapon.def.icon or "icon_sun",
			ui.cooldown(weapon.cooling / weapon.cooldown),
			ui.heading({ anchor = "bottom_right", x = -2, text = tostring(weapon.level), colour = ui.theme.accent }),
		})
	end
	return row
end

function hud.start(_self: Screen)
	app.sound("start_jingle")
end

function hud.draw(self: Screen): Widget
	local player = (app.seat :: Seat).entity
	local low = not player or player.hp < self.params.low_health
	return ui.over_view({
		padding = 12,
		gap = 10,
		align = "stretch",
		outline = ui.theme.border,
		vignette = if low then "#e74c3c48" else "#00000070",
		if player then experience(player) else { height = 26 },
		{
			health(player, low),
			ui.column({
				anchor = "top",
				gap = 0,
				ui.heading({ text = ui.clock(world.time), size = 32 }),
				ui.label({
					text = text("text_wave", { wave = world.metric("wave") }),
					bold = true,
					colour = ui.theme.dim,
				}),
			}),
			ui.row({
				anchor = "top_right",
				ui.heading({ text = tostring(world.metric("kills")), size = 24 }),
				ui.icon("icon_skull", 32),
			}),
		},
		player and weapons(player),
		flourish.controls(self.params.hint_seconds),
	})
end

return hud
