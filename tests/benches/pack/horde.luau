--!strict
-- A hero with every weapon at a late level. The slain are replaced, so the horde keeps its size.

local rules = {}

function rules.start(self: Entity)
	local hero = world.spawn("hero", { at = world.size / 2 })
	world.seats[1].entity = hero
	for _, weapon in content.list({ tag = "classic_weapon" }) do
		hero:attach(weapon, { level = self.params.level })
	end
end

function rules.any_died(_self: Entity, hit: Hit)
	world.spawn(hit.victim.id, { at = world.size * vec(random.number(), random.integer(0, 1)) })
end

return rules
