-- A screen that shows what it was opened with, and counts the presses of its buttons.

local note = {}

function note.start(self: Screen)
	self.state.presses = 0
end

function note.draw(self: Screen): Widget
	local function count()
		self.state.presses += 1
	end
	return {
		{ text = self.args.words or "No words" },
		{ text = `{self.state.presses} presses` },
		{ text = "Count", press = count },
		{ text = "Disabled", press = count, disabled = true },
	}
end

return note
