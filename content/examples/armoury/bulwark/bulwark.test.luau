local support = require("../support.test")

test.case("plating counts as damage only while the hero stands still", function()
	local hero = support.hero_with("bulwark")
	local knife = hero:attach("night:magic_knife")
	hero.plating = 30
	test.play(0.3)
	test.near(knife.damage, 15 * 1.5)
	test.input({ movement = vec(1, 0) })
	test.play(0.3)
	test.equal(knife.damage, 15)
	test.near(hero:hurt(10), 5)
end)
