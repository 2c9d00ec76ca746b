--!strict
-- Breaks open to leave a pickup with the tag `holds`, drawn by `weight`. The breaker's luck favours all but the
-- commonest.

local lists = require("@scripts/lists")
local run = require("../run")

local breakable = {}

function breakable.died(self: Entity, hit: Hit)
	local luck = run.hero_of(hit.attacker).luck
	local find = lists.draw(content.list({ tag = self.params.holds }), random, function(def: Def)
		return content.stat(def, "weight") * if table.find(def.tags, "common") then 1 else luck
	end)
	if find then
		world.spawn(find, { at = self.pos })
	end
	world.add_metric("braziers", 1)
end

return breakable
