local support = require("../support.test")

test.case("the well gathers foes and gems, and bursts by their number", function()
	support.hero_with("well")
	local near = { support.dummy(140, 120), support.dummy(140, -120), support.dummy(100) }
	local far, gem = support.dummy(500), world.spawn("night:gem", { at = vec(760, 500) })
	test.play(2.1)
	for _, dummy in near do
		test.equal(dummy.hp, 1000 - 3 * 6)
	end
	test.equal(far.hp, 1000)
	test.near(gem.pos, vec(640, 500), 1)
end)
