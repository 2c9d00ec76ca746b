--!strict
-- Choosing a hero, a stage, a difficulty and a length, or continuing the run that was left.

local chosen = require("./chosen")
local page = require("./page")
local parts = require("../parts")
local profile = require("../../profile")
local suspended = require("@scripts/ui/suspended")
local ui = require("@scripts/ui/widgets")

type Locks = { [string]: Def }

local title = {}

local function about(def: Def, lock: Def?): Widget
	if lock then
		return parts.goal(lock, profile.records(app.saved))
	end
	return parts.note({ text = text(def.description or {}), align = "centre" })
end

local function heroes(locks: Locks): Widget
	local row = ui.row({ wrap = true, justify = "centre", gap = 10 })
	for _, def in content.list(chosen.LISTS.hero) do
		local picked, portrait = def.id == chosen.get("hero").id, parts.lockable(def.icon, 126, locks[def.id])
		portrait.frame = if picked then nil else 0
		local y = math.sin(app.time * 5) * 3 - 22
		table.insert(
			row,
			ui.column({
				padding = 8,
				corner = 6,
				glow = if picked then "#ffd9a058" else nil,
				focused = { outline = ui.theme.accent, fill = "#ffffff14" },
				sound = ui.theme.click,
				press = chosen.sets("hero", def),
				portrait,
				picked and ui.label({ anchor = "top", y = y, size = 32, text = "▼", colour = ui.theme.accent }),
			})
		)
	end
	return row
end

local function fact(icon: string, words: string): Widget
	return ui.row({ gap = 6, parts.icon(icon, 32), ui.label({ text = words }) })
end

local function biography(hero: Def, lock: Def?): Widget
	local facts = ui.row({ gap = 18 })
	for _, grant in hero.carries or {} :: any do
		local carried = content.get(grant.id)
		table.insert(facts, carried.kind == "Weapon" and fact(carried.icon, text(carried.id)))
	end
	table.insert(facts, fact("icon_heart", parts.brief(content.stat(hero, "hp"))))
	table.insert(facts, fact("boots_art", parts.brief(content.stat(hero, "speed"))))
	local rule = ui.label({ text = text(hero.description or {}) })
	return ui.frame({
		row = true,
		height = 80,
		padding = 6,
		padding_x = 24,
		{
			grow = 1,
			gap = 4,
			ui.label({ text = text(hero.id), bold = true, size = 24, colour = ui.theme.accent }),
			rule,
		},
		if lock then { width = 320, align = "stretch", about(hero, lock) } else facts,
	})
end

local function picker(what: string, locks: Locks): Widget
	local def, list = chosen.get(what), content.list(chosen.LISTS[what])
	local at = table.find(list, def) or 1
	local function arrow(words: string, step: number): Widget
		return ui.icon_button({ text = words, press = chosen.sets(what, list[(at - 1 + step) % #list + 1]) })
	end
	return ui.frame({
		width = 306,
		height = 190,
		padding = 12,
		padding_x = 16,
		gap = 4,
		align = "stretch",
		parts.note({ text = `{text(`text_{what}`)} {at}/{#list}`, align = "centre" }),
		ui.row({ justify = "stretch", arrow("<", -1), parts.lockable(def.icon, 64, locks[def.id]), arrow(">", 1) }),
		ui.heading({ text = text(def.id) }),
		about(def, locks[def.id]),
	})
end

local function begin(mode: string, locks: Locks, replaces: boolean): Widget
	local ids, locked = {}, false
	for what in chosen.LISTS do
		ids[what] = chosen.get(what).id
		locked = locked or locks[ids[what]] ~= nil
	end
	local button = ui.button({
		text = text(if locked then "text_locked" else "text_begin"),
		size = 24,
		width = 420,
		fill = if locked then nil else "#8a2440",
		focused = if locked then nil else { fill = "#b02c4c", outline = ui.theme.accent, glow = "#ff546830" },
		autofocus = not replaces,
		disabled = locked,
		press = function()
			local seed, options = app.saved("long_seed") or nil, { tier = ids.tier, span = ids.span }
			app.play(mode, { character = ids.hero, map = ids.stage, seed = seed, options = options })
		end,
	})
	if replaces and not locked then
		table.insert(button, ui.heading({ text = button.text, size = button.size }))
		table.insert(button, ui.label({ text = text("text_replaces"), align = "centre" }))
		button.text = nil
		button.padding, button.padding_x = 4, 4
	end
	return button
end

-- It has the focus, so that a hasty press replaces nothing.
local function resume(left: suspended.Match): Widget
	local words, press = suspended.label(left), suspended.resumes(left)
	return ui.button({ text = words, size = 24, width = 420, autofocus = true, press = press })
end

local function ways_in(mode: string, locks: Locks): Widget
	local left = suspended.of(mode)
	return ui.row({
		gap = 12,
		justify = "centre",
		if left then resume(left) else false,
		begin(mode, locks, left ~= nil),
	})
end

local function close()
	app.stop_music()
	app.close("long_title")
end

function title.start(self: Screen)
	app.sound(self.params.music)
end

function title.draw(self: Screen): Widget
	local locks, hero = profile.locks(profile.records(app.saved)), chosen.get("hero")
	local body = ui.column({
		gap = 10,
		align = "stretch",
		{ height = 16 },
		heroes(locks),
		biography(hero, locks[hero.id]),
		ui.row({ justify = "stretch", picker("stage", locks), picker("tier", locks), picker("span", locks) }),
	})
	local seed = text("text_seed", { seed = app.saved("long_seed") or text("text_random") })
	local buttons = {
		ui.button({ grow = 1, text = text("text_boons"), press = ui.opens("long_shop") }),
		ui.button({ grow = 1, text = text("text_codex"), press = ui.opens("long_codex") }),
		ui.button({ grow = 1.6, text = seed, press = ui.opens("long_seed") }),
	}
	return page(self.params.mode, body, buttons, close, ways_in(self.params.mode, locks))
end

return title
