--!strict
-- Breaks open to leave a pickup with the tag `holds`, drawn by `weight`. Luck favours all but the commonest.

local lists = require("@scripts/lists")
local run = require("../run")

local breakable = {}

function breakable.died(self: Entity)
	local pool, weights = content.list({ tag = self.params.holds }), {}
	for index, def in pool do
		weights[index] = content.stat(def, "weight") * if table.find(def.tags, "common") then 1 else run.hero().luck
	end
	local index = lists.weighted(weights, random.offers)
	if index then
		world.spawn(pool[index], { at = self.pos })
	end
	world.add_metric("braziers", 1)
end

return breakable
