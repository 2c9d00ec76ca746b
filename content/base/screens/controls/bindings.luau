--!strict
-- Which buttons do which actions. The engine obeys the saved tables "bindings" and "toggles", both by action.

local controls = require("@scripts/ui/controls")

local bindings = {}

--- The buttons of every action, by its id.
export type Layout = { [string]: { string } }

function bindings.current(): Layout
	local layout: Layout = {}
	for _, action in content.list({ kind = "Action" }) do
		layout[action.id] = app.buttons(action.id)
	end
	return layout
end

local function overlap(a: { string }, b: { string }): boolean
	for _, item in a do
		if table.find(b, item) then
			return true
		end
	end
	return false
end

--- For each pack, itself and those that it needs. Two packs with none in common are never played together.
local function families(): { [string]: { string } }
	local found = {}
	for _, pack in app.packs do
		local family = { pack.id }
		for _, id in pack.needs do
			table.insert(family, if id == "base" then pack.id else id)
		end
		found[pack.id] = family
	end
	return found
end

--- By action and then by button, the other actions that would answer that button at the same moment. Actions may
--- come with a button in common, which counts only if `strict`.
function bindings.conflicts(layout: Layout, strict: boolean): { [string]: { [string]: { Def } } }
	local family, found, users = families(), {}, {} :: { [string]: { Def } }
	local function clash(a: Def, b: Def, button: string): boolean
		local here, there = a.contexts or { "match" }, b.contexts or { "match" }
		return (#here == 0 or #there == 0 or overlap(here, there))
			and (a.pack == "base" or b.pack == "base" or overlap(family[a.pack], family[b.pack]))
			and (strict or not (table.find(a.buttons or {}, button) and table.find(b.buttons or {}, button)))
	end
	for _, action in content.list({ kind = "Action" }) do
		found[action.id] = {}
		for _, button in layout[action.id] do
			local rivals = {}
			users[button] = users[button] or {}
			for _, other in users[button] do
				if other.id ~= action.id and clash(action, other, button) then
					table.insert(rivals, other)
					table.insert(found[other.id][button], action)
				end
			end
			found[action.id][button] = rivals
			table.insert(users[button], action)
		end
	end
	return found
end

--- The actions that menus need, and that have no button to themselves on the gamepad, or else on the keyboard.
local function stranded(layout: Layout, pad: boolean): { string }
	local found, strictly, loosely = {}, bindings.conflicts(layout, true), bindings.conflicts(layout, false)
	for _, action in content.list({ kind = "Action" }) do
		local navigates = action.moves or action.confirms
		local safe = not navigates and not table.find(action.tags or {}, "essential")
		for button, rivals in (if navigates then strictly else loosely)[action.id] do
			safe = safe or (#rivals == 0 and controls.is_pad(button) == pad and not string.find(button, "^Mouse"))
		end
		if not safe then
			table.insert(found, action.id)
		end
	end
	return found
end

local function replace(layout: Layout, action: string, old: string?, new: string?)
	local buttons = {}
	for _, button in layout[action] do
		local kept = if button == old then new elseif button ~= new then button else nil
		if kept then
			table.insert(buttons, kept)
		end
	end
	if new and not old then
		table.insert(buttons, new)
	end
	layout[action] = buttons
end

--- Gives `action` the button `new` in place of `old`, either of which may be nil. If that would lock the player out
--- of the menus, whatever has `new` gets `old` in exchange. Failing that nothing changes, and the action that would
--- be lost is returned.
function bindings.change(action: string, old: string?, new: string?): string?
	local before, pad = bindings.current(), controls.is_pad((old or new) :: string)
	local after, already = table.clone(before), stranded(before, pad)
	local function lost(): string?
		for _, id in stranded(after, pad) do
			if not table.find(already, id) then
				return id
			end
		end
		return nil
	end

	replace(after, action, old, new)
	if new and lost() then
		for _, rival in bindings.conflicts(after, true)[action][new] do
			replace(after, rival.id, new, old)
		end
	end
	local needed = lost()
	if needed then
		return needed
	end
	local saved = app.saved("bindings") or {}
	for id, buttons in after do
		saved[id] = if buttons == before[id] then saved[id] else buttons
	end
	app.save("bindings", saved)
	return nil
end

function bindings.set_toggled(action: string, toggled: boolean)
	local saved = app.saved("toggles") or {}
	saved[action] = toggled
	app.save("toggles", saved)
end

function bindings.reset()
	app.save("bindings", nil)
	app.save("toggles", nil)
end

return bindings
