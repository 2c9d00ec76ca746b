--!strict
-- Choosing a hero, a stage, a difficulty and a length. The choices are remembered.

local parts = require("./parts")
local profile = require("../profile")
local ui = require("@scripts/ui/widgets")

type Locks = { [string]: Def }

local title = {}

local LISTS: { [string]: any } = {
	hero = { tag = "long_hero" },
	stage = { tag = "long_stage" },
	tier = { tag = "long_tier" },
	span = { kind = "Span" },
}

-- What is being looked at, which may be locked.
local function chosen(self: Screen, what: string): Def
	local id = self.state.chosen[what]
	return if id and content.has(id) then content.get(id) else content.list(LISTS[what])[1]
end

local function choose(self: Screen, what: string, def: Def): () -> ()
	return function()
		self.state.chosen[what] = def.id
	end
end

local function about(def: Def, locks: Locks): Widget
	local lock = locks[def.id]
	local words = if lock then text("text_locked", { goal = parts.goal(lock) }) else text(def.description or {})
	return parts.note({ text = words, align = "centre", colour = if lock then parts.DANGER else nil })
end

local function heroes(self: Screen, locks: Locks): Widget
	local hero, row = chosen(self, "hero"), ui.row({ wrap = true, justify = "centre", gap = 12 })
	for _, def in content.list(LISTS.hero) do
		local picked, portrait = def.id == hero.id, parts.icon(def.icon, 108, locks[def.id])
		portrait.frame = if picked then nil else 0
		local mark = picked and ui.heading({ anchor = "top_left", padding = 6, text = "▶", colour = ui.theme.accent })
		local fill = if picked then "#5a4690" else nil
		table.insert(
			row,
			ui.button({ padding = 10, padding_x = 14, fill = fill, press = choose(self, "hero", def), portrait, mark })
		)
	end
	local line = ui.row({ gap = 10, ui.heading({ text = text(hero.id), size = 24 }) })
	for _, grant in hero.carries or {} :: any do
		local carried = content.get(grant.id)
		if carried.kind == "Weapon" then
			table.insert(line, parts.icon(carried.icon, 32))
			table.insert(line, parts.note({ text = text(carried.id) }))
		end
	end
	return ui.panel({ padding = 16, gap = 10, row, line, about(hero, locks) })
end

local function picker(self: Screen, what: string, locks: Locks): Widget
	local def, list = chosen(self, what), content.list(LISTS[what])
	local at = table.find(list, def) or 1
	local function arrow(words: string, step: number): Widget
		return ui.icon_button({ text = words, press = choose(self, what, list[(at - 1 + step) % #list + 1]) })
	end
	return ui.panel({
		width = 306,
		height = 214,
		padding = 14,
		gap = 8,
		align = "stretch",
		parts.note({ text = text(`text_{what}`), bold = true, align = "centre" }),
		ui.row({ justify = "centre", gap = 24, arrow("<", -1), parts.icon(def.icon, 64, locks[def.id]), arrow(">", 1) }),
		ui.heading({ text = text(def.id) }),
		about(def, locks),
	})
end

local function opener(label: string, screen: string): Widget
	return ui.button({
		text = label,
		grow = 1,
		press = function()
			app.open(screen)
		end,
	})
end

function title.start(self: Screen)
	self.state.chosen = app.saved("long_chosen") or {}
	app.sound(self.params.music)
end

function title.draw(self: Screen): Widget
	local locks, ids, locked = profile.locks(profile.records(app.saved)), {}, false
	for what in LISTS do
		ids[what] = chosen(self, what).id
		locked = locked or locks[ids[what]] ~= nil
	end
	local seed = app.saved("long_seed") or nil
	local start = ui.button({
		text = text("text_begin"),
		size = 24,
		width = 420,
		fill = if locked then nil else "#8a2440",
		autofocus = true,
		disabled = locked,
		press = function()
			app.save("long_chosen", ids)
			local options = { tier = ids.tier, span = ids.span }
			app.play(self.params.mode, { character = ids.hero, map = ids.stage, seed = seed, options = options })
		end,
	})
	local body = ui.column({
		align = "stretch",
		gap = 12,
		scroll = true,
		heroes(self, locks),
		ui.row({ gap = 13, picker(self, "stage", locks), picker(self, "tier", locks), picker(self, "span", locks) }),
		{ align = "centre", start },
	})
	local buttons = {
		opener(text("text_boons"), "long_shop"),
		opener(text("text_codex"), "long_codex"),
		opener(text("text_seed", { seed = seed or text("text_random") }), "long_seed"),
	}
	return parts.page(self.params.mode, profile.purse(app.saved), body, buttons, function()
		app.stop_music()
		app.close("long_title")
	end)
end

return title
