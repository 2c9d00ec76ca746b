local scene = { mode = "night:classic", saved = { fusions = 2 }, set = { "night:classic.waves=Delete" } }

local function open_a_chest(level)
	local hero = world.seats[1].entity
	hero:attachment("night:magic_knife").level = 5
	hero:attach("night:lightning", { level = level })
	world.spawn("night:boss", { at = hero.pos, stats = { xp = 0, recoil = 0 } }).hp = 0
	return hero, test.wait(function()
		return hero.seat.pending
	end)
end

test.case("two weapons fuse in a boss's chest, and are not dealt again", scene, function()
	local hero = open_a_chest(5)
	test.answer(1)
	test.equal(hero:attachments("weapon"), { hero:attachment("storm_blades") })
	test.equal(world.saved("fusions"), 3)
	for _ = 1, 40 do
		world.signal("xp", { to = hero, amount = hero:get("need") })
		for _, card in hero.seat.pending.options do
			assert(card.weapon ~= "night:lightning" and card.weapon ~= "night:magic_knife")
		end
		test.answer(#hero.seat.pending.options)
	end
end)

test.case("a chest only heals while a part is short of its level", scene, function()
	local _, offer = open_a_chest(4)
	test.equal(offer.options, { { card = "heal", amount = 30 } })
end)
