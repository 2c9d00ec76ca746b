local support = require("./support.test")

local hero = support.hero
local quiet = support.quiet

test.case(
	"the sister rises once, and her fall unlocks what a first run should",
	quiet({ character = "sister" }),
	function()
		hero().hp = 0
		test.step()
		assert(hero().hp > 0 and not world.outcome, "she did not rise")
		hero().hp = 0
		test.step()
		test.equal(world.outcome, "loss")
		test.equal(world.match:get("unlocked"), { "night:unlock_sister" })
	end
)

test.case("the witch casts twice", quiet({ character = "witch" }), function()
	test.play(0.5)
	test.equal(world.count("wisp"), 2 * content.stat("wisps", "count"))
end)

test.case("the dhampir wastes away, but not to death", quiet({ character = "dhampir" }), function()
	hero().hp = 3
	test.play(5)
	test.equal(hero().hp, 1)
end)

test.case("hurting the warden readies his weapons", quiet({ character = "warden" }), function()
	test.play(0.2)
	assert(hero():attachment("weapon").cooling > 0, "it has not been cast")
	hero():hurt(1)
	test.equal(hero():attachment("weapon").cooling, 0)
end)

test.case("the lamplighter's weapons are quicker on the move", quiet({ character = "lamplighter" }), function()
	test.play(0.5)
	local still = hero():attachment("weapon").cooldown
	test.input({ movement = vec(1, 0) })
	test.play(0.5)
	assert(hero():attachment("weapon").cooldown < still / 2, "it is no quicker")
end)
