--!strict
-- For a screen that starts a mode. Each mode keeps one match that was left before its end, which a new one replaces.

local ui = require("./widgets")

export type Match = { id: string, mode: string, name: string, seconds: number }

local suspended = {}

--- The match that a mode has kept, if any.
function suspended.of(mode: Id): Match?
	local id = content.get(mode).id
	for _, match in app.suspended do
		if match.mode == id then
			return match
		end
	end
	return nil
end

--- Makes a `press`.
function suspended.resumes(match: Match): () -> ()
	return function()
		app.resume(match.id)
	end
end

--- "Continue (01:23)", for the button of a screen that has only one mode.
function suspended.label(match: Match): string
	return text("base:text_continue_at", { time = ui.clock(match.seconds) })
end

return suspended
