--!strict
-- Widgets that describe a character, its abilities and perks, and the statuses that they give.

local facts = require("./facts")
local keys = require("./keys")
local loadout = require("../perks/loadout")
local style = require("./style")
local ui = require("@scripts/ui/widgets")

local kit = {}

--- The actions of the slots, in their order.
kit.SLOTS = { "arena:attack", "arena:ability_1", "arena:ability_2", "arena:ability_3", "arena:ability_4" }

local SEPARATOR = " · "

local function has_tag(def: Def, tag: string): boolean
	return table.find(def.tags or {}, tag) ~= nil
end

function kit.is_perk(def: Def): boolean
	return has_tag(def, loadout.tag("survivor")) or has_tag(def, loadout.tag("killer"))
end

--- An attachment's figures on a line, or false if it has none.
function kit.figures(def: Def): Widget | false
	local words = facts.of(def)
	return #words > 0 and ui.label({ text = table.concat(words, SEPARATOR), colour = style.lilac })
end

function kit.ability(def: Def): Widget
	return ui.row({
		gap = 12,
		style.picture(def, 42),
		ui.column({
			grow = 1,
			gap = 0,
			align = "stretch",
			ui.row({
				keys.cap(if def.action then keys.name(def.action) elseif kit.is_perk(def) then "+" else "P"),
				ui.heading({ text = text(def.id) }),
				ui.label({ text = facts.description(def), grow = 1, colour = style.dim }),
			}),
			kit.figures(def),
		}),
	})
end

--- Those of `defs` that the HUD shows, passives first.
function kit.abilities(defs: { Def }): Widget
	local list = ui.column({ align = "stretch", gap = 6 })
	for slot = 0, #kit.SLOTS do
		for _, def in defs do
			local listed = has_tag(def, "ability") or has_tag(def, "trait") or kit.is_perk(def)
			if listed and (table.find(kit.SLOTS, def.action) or 0) == slot then
				table.insert(list, kit.ability(def))
			end
		end
	end
	return list
end

--- What each status that `defs` give does.
function kit.glossary(defs: { Def }): Widget | false
	local list, listed = ui.column({ align = "stretch", gap = 2, padding = 8, fill = style.night }), {}
	for _, def in defs do
		local _, statuses = facts.of(def)
		for _, status in statuses do
			if not listed[status.id] then
				listed[status.id] = true
				local modifiers = table.concat(facts.of_modifiers(status), SEPARATOR)
				table.insert(
					list,
					ui.row({
						style.picture(status, 28),
						ui.label({ text = text(status.id), width = 110, colour = style.tint(status) }),
						ui.label({ text = facts.description(status), colour = style.dim, grow = 1 }),
						ui.label({ text = modifiers, colour = style.lilac }),
					})
				)
			end
		end
	end
	return #list > 0 and list
end

function kit.role(character: Def): string
	for _, role in content.list({ kind = "Role" }) do
		if has_tag(character, role.tag) then
			return text(role.id)
		end
	end
	return text(if has_tag(character, "killer") then "text_killer" else "text_survivor")
end

function kit.carried(character: Def): { Def }
	local carried, carries = {}, character.carries or {}
	for _, key in facts.sorted_keys(carries) do
		table.insert(carried, content.get(carries[key].id))
	end
	return carried
end

function kit.character(character: Def): Widget
	return ui.column({
		align = "stretch",
		gap = 4,
		ui.label({ text = `{kit.role(character)}{SEPARATOR}{facts.description(character)}` }),
		ui.label({ text = table.concat(facts.of_body(character), SEPARATOR), colour = style.gold }),
		kit.abilities(kit.carried(character)),
	})
end

return kit
