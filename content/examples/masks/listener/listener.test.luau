local support = require("../support.test")

test.case("the listener sees little, but hears sprinting and repairs", function()
	local listener, survivor = support.fighter("listener", 0), support.fighter("arena:skipper", 200)
	assert(survivor:sees(listener) and not listener:sees(survivor))
	test.input({ movement = vec(0, 1) }, survivor.seat)
	test.play(1)
	test.equal(test.shown("ripple"), 0)

	test.input({ movement = vec(0, 1), hold = { "arena:sprint" } }, survivor.seat)
	test.play(1)
	test.equal({ test.shown("ripple"), survivor:attachment("beacon"):get("at") }, { 2, survivor.pos })

	world.spawn("arena:objective", { at = survivor.pos })
	test.step(2)
	support.hold(survivor, "interact", 1)
	test.equal(test.shown("ripple"), 4)
end)
