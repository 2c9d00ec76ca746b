local support = require("../support.test")

test.case("a hidden snare holds a survivor until a teammate opens it", function()
	local trapper, victim = support.fighter("trapper", 0), support.fighter("arena:skipper", 50, 100)
	support.hold(trapper, "ability_1", 0.1)
	local snare = world.nearest({ layer = "shot", id = "snare" })
	test.equal({ trapper:sees(snare), victim:sees(snare) }, { true, false })

	test.input({ movement = vec(0, -1), hold = { "arena:interact" } }, victim.seat)
	test.play(5)
	assert(victim:attachment("snared") and victim.pos.y > 500)
	support.hold(support.fighter("arena:skipper", 90, 30), "interact", 1.6)
	test.equal({ victim:is("helpless"), world.count("jaws") }, { false, 0 })
end)
