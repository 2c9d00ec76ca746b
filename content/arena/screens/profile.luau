--!strict
-- What the player has earned, bought and chosen. The rules add to "coins"; all else that is saved is written here.
-- A save may name things from a mod that is now off, so each choice is checked as it is read.

local loadout = require("../perks/loadout")

local profile = {}

--- The tags of the characters for each side.
profile.SIDES = { "survivor", "killer" }

local SAVED = {
	"coins",
	"owned",
	"side",
	"survivor",
	"killer",
	"survivors",
	"map",
	"killer_level",
	"survivors_level",
	"learnt",
	"survivor_perks",
	"killer_perks",
}

local function set(key: string): { [string]: boolean }
	local saved = app.saved(key)
	return if type(saved) == "table" then saved else {}
end

local function add(key: string, member: string)
	local members = set(key)
	members[member] = true
	app.save(key, members)
end

function profile.coins(): number
	return math.floor(tonumber(app.saved("coins")) or 0)
end

function profile.price(def: Def): number
	return math.ceil(content.stat(def, "price"))
end

function profile.owns(def: Def): boolean
	return profile.price(def) == 0 or set("owned")[def.id] == true
end

function profile.buy(def: Def)
	local left = profile.coins() - profile.price(def)
	if left >= 0 then
		app.save("coins", left)
		add("owned", def.id)
	end
	app.sound(if left >= 0 then "buy_sound" else "refuse_sound")
end

--- Cheapest first.
function profile.wares(kind: string?, tag: string): { Def }
	local wares = content.list({ kind = kind, tag = tag })
	table.sort(wares, function(a: Def, b: Def)
		local dearer = profile.price(a) - profile.price(b)
		return if dearer == 0 then a.id < b.id else dearer < 0
	end)
	return wares
end

function profile.owned(kind: string?, tag: string): { Def }
	local owned = {}
	for _, def in profile.wares(kind, tag) do
		if profile.owns(def) then
			table.insert(owned, def)
		end
	end
	return owned
end

function profile.side(): string
	return if app.saved("side") == "killer" then "killer" else "survivor"
end

--- The character for a side: the one chosen, or else the lobby's starter, or else any that is owned.
function profile.character(side: string): Def
	local owned = profile.owned("Character", side)
	local fallback = owned[1] or profile.wares("Character", side)[1]
	for _, def in owned do
		if def.id == app.saved(side) then
			return def
		elseif def.id == content.get("lobby").params.starters[side] then
			fallback = def
		end
	end
	return fallback
end

--- Equipping a character also takes its side.
function profile.equip(def: Def, side: string)
	app.save(side, def.id)
	app.save("side", side)
end

--- The ids of the perks for a side, newest first. Until the player chooses, they are the free ones.
function profile.perks(side: string): { string }
	local saved, ids: { string | false } = app.saved(`{side}_perks`), {}
	if type(saved) == "table" then
		for _, id in loadout.fit(saved, side, math.huge) do
			table.insert(ids, profile.owns(content.get(id)) and id)
		end
	else
		for _, perk in profile.wares(nil, loadout.tag(side)) do
			table.insert(ids, profile.price(perk) == 0 and perk.id)
		end
	end
	return loadout.fit(ids, side, loadout.slots())
end

function profile.toggle_perk(perk: Def, side: string)
	app.save(`{side}_perks`, loadout.toggle(profile.perks(side), perk.id, side))
end

function profile.survivors(): number
	local params = content.get("hunt").params
	return math.clamp(math.floor(tonumber(app.saved("survivors")) or params.survivors), params.fewest, params.most)
end

--- The id that is saved under `key` if it is still one of `defs`.
local function chosen(key: string, defs: { Def }): string?
	for _, def in defs do
		if def.id == app.saved(key) then
			return def.id
		end
	end
	return nil
end

function profile.bot_level(team: string): string
	return chosen(`{team}_level`, content.list({ kind = "BotLevel" })) or content.get("bot").params.levels[team]
end

--- The mode's own comes first.
function profile.maps(): { Def }
	local maps, usual = content.list({ kind = "Map", tag = "hunting_ground" }), content.get(content.get("hunt").map)
	local index = table.find(maps, usual)
	if index then
		table.remove(maps, index)
	end
	return { usual, table.unpack(maps) }
end

--- An id, or "random".
function profile.map(): string
	return if app.saved("map") == "random" then "random" else chosen("map", profile.maps()) or content.get("hunt").map
end

function profile.knows(lesson: string): boolean
	return set("learnt")[lesson] == true
end

function profile.learn(lesson: string)
	add("learnt", lesson)
end

function profile.reset()
	for _, key in SAVED do
		app.save(key, nil)
	end
end

--- Starts a mode with the player's character, perks and choices.
function profile.play(mode: string, map: string?)
	local side, levels =
		profile.side(), { killer = profile.bot_level("killer"), survivors = profile.bot_level("survivors") }
	app.play(mode, {
		character = profile.character(side),
		map = map,
		options = { survivors = profile.survivors(), perks = profile.perks(side), levels = levels },
	})
end

function profile.start_match()
	local map, maps = profile.map(), profile.maps()
	-- The lobby has a new seed at each visit.
	profile.play("hunt", if map == "random" then maps[world.seed % #maps + 1].id else map)
end

return profile
