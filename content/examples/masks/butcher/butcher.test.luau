local support = require("../support.test")

local scene = { set = { "masks:gaff.params.hooks=0" } }

local function down_a_survivor()
	local butcher, victim = support.fighter("butcher", 0), support.fighter("arena:skipper", -150)
	victim:hurt(500, { by = butcher })
	test.play(0.5)
	test.equal(victim.hp, 30)
	test.near(victim.pos, butcher.pos, 35)
	return butcher, victim
end

local function hang_a_survivor()
	local butcher, victim = down_a_survivor()
	local hook = world.spawn("hook", { at = vec(800, 500) })
	test.input({ destination = hook.pos - vec(45, 0) }, butcher.seat)
	test.play(5)
	test.near(victim.pos, hook.pos, 5)
	return victim
end

test.case("a downed survivor is reeled in, carried to a hook, and dies there", scene, function()
	local victim = hang_a_survivor()
	test.play(15)
	assert(not victim.alive)
end)

test.case("a teammate can take a survivor off the hook", scene, function()
	local victim = hang_a_survivor()
	support.hold(support.fighter("arena:skipper", 340), "interact", 2.2)
	test.play(15)
	test.equal({ victim.alive, victim:is("helpless") }, { true, false })
end)

test.case("a stun makes the butcher drop a survivor", scene, function()
	local butcher, victim = down_a_survivor()
	butcher:attach("arena:stunned", { duration = 1 })
	test.step()
	test.equal(victim:attachment("carried"), nil)
end)
