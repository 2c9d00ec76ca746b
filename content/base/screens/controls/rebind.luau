--!strict
-- Waits for the button that `args.action` is to have in place of `args.old`, on the gamepad if `args.pad`.

local bindings = require("./bindings")
local controls = require("@scripts/ui/controls")
local ui = require("@scripts/ui/widgets")

local rebind = {}

local close = ui.closes("rebind")

function rebind.draw(self: Screen): Widget
	local args, state = self.args, self.state
	local left = 1 - (self.age - (state.refused_at or 0)) / self.params.patience
	if left <= 0 then
		close()
	end
	local function capture(button: string)
		if button == "Escape" or controls.is_pad(button) ~= args.pad then
			close()
			return
		end
		state.needed = bindings.change(args.action, args.old, if button == args.old then nil else button)
		state.refused_at = self.age
		if not state.needed then
			close()
		end
	end
	local function note(words: string, colour: string): Widget
		return ui.label({ text = words, align = "centre", colour = colour })
	end
	return ui.dialog(
		self.age,
		ui.frame({
			width = 620,
			align = "stretch",
			capture = capture,
			ui.title(text(args.action)),
			note(text(if args.pad then "text_press_pad" else "text_press_key"), ui.theme.text),
			args.old and note(text("text_press_to_clear", { button = controls.name(args.old) }), ui.theme.dim),
			state.needed and note(text("text_needed", { action = text(state.needed) }), ui.theme.danger),
			ui.bar({ value = left, height = 10 }),
			ui.button({ text = text("text_cancel"), press = close }),
		})
	)
end

return rebind
