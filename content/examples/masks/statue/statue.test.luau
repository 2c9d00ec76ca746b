local support = require("../support.test")

test.case("the statue moves only while no survivor looks at it", function()
	local statue, watcher = support.fighter("statue", 0), support.fighter("arena:skipper", 200)
	local function pace(looking)
		test.input({ aim = watcher.pos + looking }, watcher.seat)
		test.input({}, statue.seat)
		test.play(0.3)
		test.input({ movement = vec(0, 1) }, statue.seat)
		test.play(0.25)
		local speed = (statue.pos.y - 500) * 4
		statue.pos = vec(500, 500)
		return speed
	end
	test.equal(pace(vec(-1, 0)), 0)
	test.near(pace(vec(1, 0)), 220, 0.1)
	for y = 460, 580, 40 do
		world.set_tile(vec(620, y), "#")
	end
	test.near(pace(vec(-1, 0)), 220, 0.1)
end)
