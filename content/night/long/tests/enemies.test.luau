local support = require("./support.test")

local disarm = support.disarm
local hero = support.hero
local quiet = support.quiet
local raise = support.raise
local sees = support.sees

test.case(
	"a mod's enemy joins the horde by its tag",
	{ mode = "long", defs = [[Enemy(id: "imp", like: "night:bat", tags: ["long_enemy"], weight: 9)]] },
	function()
		test.play(1)
		assert(world.count("scene:imp") > 0, "no imp came")
	end
)

test.case("a straggler is brought back", quiet(), function()
	local ghoul = raise("ghoul", vec(1400, 0))
	test.play(2.1)
	assert(ghoul.alive and vector.magnitude(ghoul.pos - hero().pos) < 800, "it was left behind")
end)

test.case("a slime splits", quiet(), function()
	raise("slime", vec(600, 0)).hp = 0
	test.step(2)
	test.equal(world.count("slimelet"), 3)
end)

test.case(
	"a boss marks the ground first, and one who leaves it is not hurt",
	quiet({ set = { "night:spade.count=1" } }),
	function()
		disarm()
		raise("gravedigger", vec(400, 0)).speed = 0
		local function warned()
			return world.count("danger") > 0
		end
		test.wait(warned)
		test.input({ movement = vec(-1, 0) })
		test.play(1.5)
		test.equal(hero().hp, hero().max_hp)
		test.input({})
		test.wait(warned)
		test.play(1.5)
		test.equal(hero().hp, hero().max_hp - content.stat("spade", "damage"))
	end
)

test.case("a puffball's spores burst a while after it dies", quiet(), function()
	disarm()
	raise("puffball", vec(40, 0)).hp = 0
	test.play(0.9)
	test.equal(hero().hp, hero().max_hp)
	test.play(0.5)
	test.equal(hero().hp, hero().max_hp - content.stat("spore_burst", "damage"))
end)

for _, map in { "graveyard", "witchwood", "great_hall" } do
	test.case(`the horde finds its way round the obstacles of {map}`, quiet({ map = map }), function()
		disarm()
		local rat = raise("rat", vec(-600, 0))
		test.input({ destination = world.free_spot(hero().pos + vec(250, 260)) })
		test.wait(function()
			return vector.magnitude(rat.pos - hero().pos) < 30
		end, 15)
	end)
end

test.case("a hellhound shows its line, and then charges along it", quiet(), function()
	disarm()
	local hound = raise("hellhound", vec(-250, 0))
	test.wait(function()
		return test.shown("pounce_line") > 0
	end)
	local from = hound.pos
	test.play(0.5)
	test.near(hound.pos, from, 5)
	test.play(1)
	assert(hero().hp < hero().max_hp, "it missed a hero who stood still")
end)

test.case("a cultist hurts from afar", quiet(), function()
	disarm()
	raise("cultist", vec(180, 0)).speed = 0
	test.wait(function()
		return hero().hp < hero().max_hp
	end)
end)

test.case(
	"a ring closes in, and a swarm flies by",
	quiet({ events = { nightshade_ring = 0.01, moth_swarm = 0.01 } }),
	function()
		disarm()
		hero().damage_taken = 0
		test.play(1)
		local plant, moth = world.nearest({ id = "nightshade" }), world.nearest({ id = "moth" })
		local apart, side = vector.magnitude(plant.pos - hero().pos), moth.pos - hero().pos
		test.equal(world.count("nightshade"), content.get("nightshade_ring").count)
		test.play(6)
		assert(vector.magnitude(plant.pos - hero().pos) < apart - 80, "the ring stood still")
		assert(vector.dot(moth.pos - hero().pos, side) < 0, "the swarm did not cross")
	end
)

for _, boss in { "gravedigger", "moon_beast", "lich", "the_count" } do
	test.case(`{boss} warns before it strikes, and leaves a chest`, quiet(), function()
		disarm()
		local foe = raise(boss, vec(400, 0))
		test.wait(function()
			return world.count("danger") + test.shown("rampage_line") + test.shown("gathering") > 0
		end)
		test.equal(hero().hp, hero().max_hp)
		assert(sees(foe.def.name.en), "it has no bar")
		foe.hp = 0
		test.step()
		test.equal({ world.count("chest"), world.metric(`slain.night:{boss}`) }, { 1, 1 })
	end)
end
