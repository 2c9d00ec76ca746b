-- What moves an entity, and which of those outranks which.

local api = require("./support.test")

api.case("pos puts a body there at once, or clear of walls, and queries see it", function()
	local hero = api.spawn("hero")
	hero.pos = api.at(-300)
	test.equal(world.find({ at = api.at(-300), radius = 1 }), { hero })
	world.set_tile(api.at(80), "#")
	hero.pos = api.at(80)
	test.equal(world.tile(hero.pos), " ")
end)

api.case("shove moves a body at once", function()
	local hero = api.spawn("hero")
	hero:shove(vec(30, 0))
	test.near(hero.pos, api.at(30), 0.01)
end)

api.case("walls stop a body that is shoved, and not a shot", function()
	world.set_tile(api.at(80), "#")
	local hero, pool = api.spawn("hero"), api.spawn("pool")
	hero:shove(vec(200, 0))
	pool:shove(vec(200, 0))
	test.step()
	test.near(hero.pos, api.at(50), 0.5)
	test.near(pool.pos, api.at(200))
end)

api.case("a body that is shoved and then put somewhere stays where it was put", function()
	local hero = api.spawn("hero")
	hero:shove(vec(30, 0))
	hero.pos = api.at(-200)
	test.step()
	test.near(hero.pos, api.at(-200))
end)

api.case("a dash covers its offset in its time, in place of walking", function()
	local hero = api.spawn("hero")
	hero.heading = vec(0, 1)
	hero:dash(vec(60, 0), 0.25)
	test.equal(hero.dashing, true)
	test.play(0.25)
	test.near(hero.pos, api.at(60), 0.01)
	test.equal(hero.dashing, false)
end)

api.case("a dash with no offset ends a dash", function()
	local hero = api.spawn("hero")
	hero:dash(vec(60, 0), 1)
	hero:dash()
	test.step()
	test.equal({ hero.dashing, hero.pos }, { false, api.MIDDLE })
end)

api.case("heading walks a body at up to full speed, and tiles slow it", function()
	local half, full, mired = api.spawn("hero"), api.spawn("hero", 0, 120), api.spawn("hero", -15, 240)
	world.set_tile(mired.pos, "m")
	half.heading, full.heading, mired.heading = vec(0.5, 0), vec(5, 0), vec(1, 0)
	test.play(0.5)
	test.near(half.pos, api.at(15), 0.01)
	test.near(full.pos, api.at(30, 120), 0.01)
	test.near(mired.pos, api.at(0, 240), 0.01)
end)

api.case("chase steers at the nearest with the tag, until it is nil", function()
	api.spawn("hero", 200)
	api.spawn("hero", -300)
	local foe = api.spawn("foe")
	foe.chase = "brave"
	test.play(0.5)
	test.near(foe.pos, api.at(30), 0.1)
	foe.chase = nil
	test.play(0.5)
	test.near(foe.pos, api.at(30), 0.1)
end)

api.case("chase outranks heading", function()
	api.spawn("hero", 200)
	local foe = api.spawn("foe")
	foe.chase, foe.heading = "brave", vec(0, 1)
	test.play(0.5)
	test.near(foe.pos, api.at(30), 0.1)
end)

api.case("target outranks chase and heading, until the target goes", function()
	api.spawn("hero", 200)
	local foe, rock = api.spawn("foe"), api.spawn("rock", -200)
	foe.chase, foe.target = "brave", rock
	test.play(0.5)
	test.near(foe.pos, api.at(-30), 0.1)
	rock:remove()
	test.play(0.5)
	test.near(foe.pos, api.MIDDLE, 2)
	test.equal(foe.target, nil)
end)

api.case("go_to outranks the seat and a target, stops within reach, and stands until nil", function()
	local hero = api.player()
	test.input({ movement = vec(0, 1) })
	hero.target = api.spawn("rock", -200)
	hero:go_to(api.at(60), 30)
	test.step()
	test.equal({ hero.travel, #hero.waypoints > 0 }, { "walking", true })
	test.play(1)
	test.equal(hero.travel, "arrived")
	test.near(hero.pos, api.at(30), 1.5)
	hero.target = nil
	hero:go_to(nil)
	test.play(0.5)
	test.equal({ hero.travel, hero.waypoints }, { [2] = {} })
	test.near(hero.pos, api.at(30, 30), 1.5)
end)

api.case("go_to finds a way round a wall to an entity", function()
	world.set_tile(api.at(80), "#")
	local hero, rock = api.spawn("hero"), api.spawn("rock", 160)
	hero.speed = 300
	hero:go_to(rock)
	test.play(1.5)
	test.equal(hero.travel, "arrived")
	test.near(hero.pos, rock.pos, 21)
end)

api.case("go_to on a shot takes effect or is an error", function()
	local bolt = api.spawn("bolt")
	if pcall(bolt.go_to, bolt, api.at(0, 200)) then
		test.step(5)
		assert(bolt.pos.y > api.MIDDLE.y, "the call was ignored")
	end
end)

api.case("a seat walks its body by movement or else to its destination, facing its aim", function()
	local hero = api.player()
	test.input({ movement = vec(1, 0), destination = api.at(30, 30), aim = api.at(-400) })
	test.play(0.5)
	test.near(hero.pos, api.at(30), 0.01)
	test.near(hero.facing, vec(-1, 0))
	test.input({ destination = api.at(30, 30) })
	test.play(1)
	test.near(hero.pos, api.at(30, 30), 4)
	test.equal(hero.travel, "arrived")
end)

api.case("a body that loses its seat stands still", function()
	local hero = api.player()
	test.input({ movement = vec(1, 0) })
	test.play(0.5)
	world.seats[1].entity = nil
	test.play(0.5)
	test.near(hero.pos, api.at(30), 0.01)
end)

api.case("a shot flies the way that it faces, and turns to its target", function()
	local bolt = api.spawn("bolt")
	bolt.facing = vec(0, 5)
	test.play(0.1)
	test.near(bolt.pos, api.at(0, 60))
	bolt.target = api.spawn("rock", -300, 60)
	test.play(0.1)
	test.near(bolt.pos, api.at(-60, 60))
end)

api.case(
	"acceleration moves a shot that starts at rest, whatever it touches",
	[[Shot(id: "flare", touches: Nobody, acceleration: 600)]],
	function()
		local bolt = world.spawn("bolt", { at = api.MIDDLE, stats = { speed = 0, acceleration = 600 } })
		local flare = api.spawn("scene:flare")
		test.play(0.5)
		test.near(bolt.pos, api.at(75), 3)
		test.near(flare.pos, api.at(75), 3)
	end
)

for _, motion in { "Orbit", "Follow" } do
	local defs = `Zone(id: "moon", like: "api:pool", motion: {motion}, range: 50, speed: 100)`
	api.case(`motion: {motion} keeps its range from its owner, and stops when that goes`, defs, function()
		local hero, heir = api.spawn("hero"), api.spawn("hero", -200)
		local moon = hero:spawn("scene:moon")
		local stops = api.calls(moon, "stop")
		test.play(0.25)
		test.near(vector.magnitude(moon.pos - hero.pos), 50)
		test.equal(moon.pos == api.at(50), motion == "Follow")
		moon.owner = heir
		test.step()
		test.near(vector.magnitude(moon.pos - heir.pos), 50)
		heir:remove()
		test.step()
		test.equal(#stops, 1)
	end)
end

api.case("solid bodies part, the lighter giving way more, and others overlap", function()
	local light, heavy, rock = api.spawn("hero", -5), api.spawn("hero", 5), api.spawn("rock")
	heavy.mass = 10
	test.play(0.5)
	assert(heavy.pos.x - light.pos.x > 19 and heavy.pos.x < api.at(7).x)
	test.equal(rock.pos, api.MIDDLE)
end)

api.case("the edge stops a character, and not an enemy", [[Enemy(id: "stray", speed: 60)]], function()
	local hero, stray = api.spawn("hero", 480), api.spawn("scene:stray", 480, 100)
	hero.heading, stray.heading = vec(1, 0), vec(1, 0)
	test.play(1)
	test.near(hero.pos.x, 990, 0.01)
	test.near(stray.pos.x, 1040, 0.01)
end)

api.case(
	"a body with walls: Ignore walks through them, and takes any other barrier as Stop",
	[[Character(id: "ghost", speed: 200, walls: Ignore), Character(id: "ball", speed: 200, radius: 10, walls: Bounce)]],
	function()
		local ghost, ball = api.spawn("scene:ghost"), api.spawn("scene:ball", 0, 120)
		for _, body in { ghost, ball } do
			world.set_tile(body.pos + vec(80, 0), "#")
			body.heading = vec(1, 0)
		end
		test.play(1)
		test.near(ghost.pos, api.at(200), 0.01)
		test.near(ball.pos, api.at(50, 120), 0.5)
	end
)

api.case("a pickup moves as its motion says", [[Pickup(id: "halo", motion: Follow, range: 50)]], function()
	local halo = api.spawn("hero"):spawn("scene:halo")
	test.step(2)
	test.near(halo.pos, api.at(50))
end)
