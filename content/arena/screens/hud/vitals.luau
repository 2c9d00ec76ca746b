--!strict
-- Name, health and stamina.

local style = require("../style")
local ui = require("@scripts/ui/widgets")

return function(eye: Entity, params: any): Widget
	local kills, share = eye:is("killer"), style.health(eye)
	local colour = if share <= params.dying then "#e03a3a" elseif share <= params.hurt then "#e0b020" else "#2fa552"
	local width, spent = if kills then 250 else 170, eye:attachment("exhausted") ~= nil
	return ui.row({
		anchor = "top_left",
		x = 12,
		y = 10,
		gap = 4,
		padding = 6,
		fill = style.veil,
		outline = style.grey,
		style.picture(eye.def, 60),
		{
			gap = 4,
			ui.label({ text = text(eye.id), bold = true }),
			ui.bar({
				width = width,
				height = 24,
				corner = 0,
				value = share,
				colour = if kills then style.blood else colour,
				outline = if kills then style.red else style.dim,
				ui.heading({ anchor = "centre", text = `{math.ceil(eye.hp)}/{math.ceil(eye.max_hp)}` }),
			}),
			ui.bar({
				width = width,
				height = 12,
				corner = 0,
				value = (eye:get("stamina") or 0) / (eye :: any).stamina,
				colour = "#8fe3ff",
				outline = if spent then style.orange else style.grey,
			}),
		},
	})
end
