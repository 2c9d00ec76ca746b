--!strict
-- Gives the first seat the perks that the option `perks` lists, and each other bot some at random.

local hunt = require("../rules/hunt")
local lists = require("@scripts/lists")
local loadout = require("./loadout")

local deal = {}

local function drawn(side: string, count: number): { string }
	local ids = {}
	for _, perk in content.list({ tag = loadout.tag(side) }) do
		table.insert(ids, perk.id)
	end
	return loadout.fit(lists.shuffle(ids, random.offers), side, count)
end

function deal.start(self: Entity)
	local params, chosen = self.params, world.options.perks
	for _, member: hunt.Member in self:get("roster") do
		local side = loadout.side(member.character)
		local perks: { string } = if chosen and member.seat == world.seats[1]
			then loadout.fit(chosen, side, params.slots)
			else drawn(side, if member.seat.bot then params.bots else 0)
		for _, perk in perks do
			member.entity:attach(perk)
		end
	end
end

return deal
