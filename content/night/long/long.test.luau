-- No horde and no events: only what a case puts there.
local function quiet(scene)
	scene = scene or {}
	scene.mode = "long"
	scene.set = scene.set or {}
	for _, part in { "horde.params.opening=0", "horde.params.spawns=[0]", "events=Delete", "braziers=Delete" } do
		table.insert(scene.set, `night:long.behaviours.{part}`)
	end
	return scene
end

local function hero()
	return world.seats[1].entity
end

local function level_up()
	world.signal("xp", { to = hero(), amount = world.match:get("need") - world.match:get("xp") })
	return world.seats[1].pending
end

local function take(card, id)
	for index, option in world.seats[1].pending.options do
		if option.card == card and option.id == id then
			test.answer(index)
			return true
		end
	end
	return false
end

local function dealt(offer)
	local ids = {}
	for _, option in offer.options do
		if option.card == "learn" then
			table.insert(ids, option.id)
		end
	end
	return ids
end

local function disarm()
	hero():attachment("weapon"):remove()
end

local function raise(id, offset)
	return world.match:send("raise", { id = id, at = hero().pos + offset })
end

test.case("the game is of its promised size", quiet(), function()
	for tag, size in { long_hero = 6, long_weapon = 12, long_passive = 12, long_boss = 4, long_stage = 3 } do
		test.equal(#content.list({ tag = tag }), size)
	end
	test.equal(#content.list({ kind = "Evolution" }), 8)
	test.equal(#content.list({ kind = "Unlock" }), 30)
end)

test.case(
	"an enemy is in sight within 2 seconds, and a choice comes within 20",
	{ mode = "long", bot = true },
	function()
		test.wait(function()
			for _, foe in world.find({ of = hero(), side = "foes" }) do
				local apart = vector.abs(foe.pos - hero().pos)
				if apart.x < 640 and apart.y < 360 then
					return true
				end
			end
		end, 2)
		test.wait(function()
			return world.metric("level") > 1
		end, 18)
	end
)

test.case(
	"every weapon and every evolution does harm, and lasts",
	quiet({ set = { "night:hunter.damage_taken=0" } }),
	function()
		disarm()
		for _, def in content.list({ tag = "weapon" }) do
			if not table.find(def.tags, "classic_weapon") then
				local weapon = hero():attach(def)
				for _, distance in { 20, 105, 130 } do
					world.spawn("scene:dummy", { at = hero().pos + vec(distance, 0) })
				end
				test.wait(function()
					return world.tally(def).damage > 0
				end)
				test.equal(weapon.remaining, nil)
				weapon:remove()
			end
		end
	end
)

test.case("cards run out only when six weapons and six passives are full, and each does something", quiet(), function()
	local function levels()
		local sum = 0
		for _, held in hero():attachments() do
			sum += held.level
		end
		return sum
	end
	while level_up() do
		local before = levels()
		test.answer(1)
		test.equal(levels(), before + 1)
	end
	for _, tag in { "long_weapon", "long_passive" } do
		test.equal(#hero():attachments(tag), 6)
		for _, held in hero():attachments(tag) do
			test.equal(held.level, held.def.max_level)
		end
	end
end)

test.case(
	"what is locked, banished or of no use is never dealt",
	quiet({ set = { "night:hunter.rerolls=60" } }),
	function()
		local banished = dealt(level_up())[1]
		assert(take("banish", banished), "banishing was not offered")
		local hands = 0
		repeat
			for _, id in dealt(world.seats[1].pending) do
				assert(id ~= banished and id ~= "night:storm_rod" and id ~= "night:amber", id)
			end
			hands += 1
		until not take("reroll")
		test.equal(hands, 61)
	end
)

test.case("a skip takes no card, and gives some experience back", quiet(), function()
	local cost, carried = world.match:get("need"), #hero():attachments()
	level_up()
	assert(take("skip"), "skipping was not offered")
	test.equal({ #hero():attachments(), hero():attachment("stakes").level }, { carried, 1 })
	test.near(world.match:get("xp"), cost * 0.4)
end)

test.case(
	"a mod's weapon joins the cards by its tag",
	quiet({ defs = [[Weapon(id: "pea", tags: ["weapon", "long_weapon"], weight: 1e9)]] }),
	function()
		test.equal(dealt(level_up())[1], "scene:pea")
	end
)

test.case(
	"a mod's enemy joins the horde by its tag",
	{ mode = "long", defs = [[Enemy(id: "imp", like: "night:bat", tags: ["long_enemy"], weight: 9)]] },
	function()
		test.play(1)
		assert(world.count("scene:imp") > 0, "no imp came")
	end
)

test.case("a chest evolves a full weapon only with its passive, and the recipe is kept", quiet(), function()
	local function open()
		local elite = raise("ghoul", vec(20, 0))
		elite:attach("elite")
		elite.hp = 0
		test.wait(function()
			return world.seats[1].pending
		end)
		while world.seats[1].pending do
			assert(take("take") or take("skip"), "only a chest was expected")
		end
	end
	hero():attachment("stakes").level = 8
	hero().wisdom = 0
	open()
	assert(hero():attachment("stakes"), "it evolved with no passive")
	hero():attach("hourglass")
	open()
	assert(hero():attachment("splinter_storm") and not hero():attachment("stakes"), "it did not evolve")
	test.equal(world.saved("long_recipes"), { ["night:splinter_recipe"] = true })
end)

test.case(
	"gems merge past the cap, and keep their worth",
	quiet({ set = { "night:long.behaviours.loot.params.most=5" } }),
	function()
		for index = 1, 40 do
			raise("bone_soldier", vec(300, index * 40 - 800)).hp = 0
		end
		test.step()
		local worth, gems = 0, world.find({ layer = "pickup", id = "soul" })
		for _, gem in gems do
			worth += gem.xp
		end
		test.equal({ #gems, worth }, { 5, 40 * content.stat("bone_soldier", "xp") })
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

test.case("standing in a shrine gives a blessing", quiet(), function()
	local shrine = world.spawn("shrine", { at = hero().pos })
	test.play(2.2)
	assert(hero():attachment("long_blessing") and not shrine.alive, "the shrine gave nothing, or stayed")
end)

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

test.case(
	"boons and the tier count, and a win adds to the records",
	quiet({
		options = { tier = "night:nightfall", span = "night:short_night" },
		set = { "night:short_night.seconds=2" },
		saved = { long_boons = { ["night:vigour"] = 2 }, long_records = { best = {}, total = { gold = 500 } } },
	}),
	function()
		test.near(hero().max_hp, 116)
		test.near(raise("ghoul", vec(900, 0)).hp, content.stat("ghoul", "hp") * 1.25)
		test.wait(function()
			return world.outcome == "win"
		end)
		test.equal(world.saved("long_records").total.gold, 500 + math.round(150 * 1.25))
		assert(table.find(world.match:get("unlocked"), "night:unlock_midnight"), "the next tier is still locked")
	end
)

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
