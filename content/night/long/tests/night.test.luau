local support = require("./support.test")

local disarm = support.disarm
local hero = support.hero
local quiet = support.quiet
local raise = support.raise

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

test.case("standing in a shrine gives a blessing", quiet(), function()
	local shrine = world.spawn("shrine", { at = hero().pos })
	test.play(2.2)
	assert(hero():attachment("long_blessing") and not shrine.alive, "the shrine gave nothing, or stayed")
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

test.case(
	"a short night brings its first boss at 2:30, and dawn at 10:00",
	quiet({ options = { span = "night:short_night" }, events = {}, set = { "night:hunter.damage_taken=0" } }),
	function()
		disarm()
		test.wait(function()
			return world.count("gravedigger") > 0
		end, 151)
		test.near(world.time, 150, 0.1)
		test.wait(function()
			return world.outcome == "win"
		end, 451)
		test.near(world.time, 600, 1)
	end
)

test.case(
	"an endless night goes on past dawn, with stronger foes",
	quiet({ options = { span = "night:endless_night" } }),
	function()
		test.play(1200)
		local at_dawn = raise("ghoul", vec(900, 0)).hp
		test.play(3)
		test.equal(world.outcome, nil)
		assert(raise("ghoul", vec(900, 0)).hp > at_dawn, "they have stopped growing")
	end
)

test.case("each difficulty is harder than the last, and pays better", quiet(), function()
	hero():attachment("long_tier"):remove()
	local hp, greed = 0, 0
	for _, tier in content.list({ tag = "long_tier" }) do
		local held = hero():attach(tier)
		assert(hero().foe_hp > hp and hero().greed > greed, `{tier.id} is no step up`)
		hp, greed = hero().foe_hp, hero().greed
		held:remove()
	end
end)

test.case(
	"a brazier leaves a find; a roast heals, a magnet draws gems, and a flare spares only the great",
	quiet(),
	function()
		disarm()
		world.spawn("brazier", { at = hero().pos + vec(400, 0) }).hp = 0
		test.step()
		test.equal(#world.find({ layer = "pickup", tag = "long_find" }), 1)

		local gem = world.spawn("soul", { at = hero().pos + vec(-900, 0) })
		local ghoul, elite = raise("ghoul", vec(0, 500)), raise("ghoul", vec(0, -500))
		elite:attach("elite")
		hero().hp = 50
		for _, find in { "roast", "gem_magnet", "sun_flare" } do
			world.spawn(find, { at = hero().pos })
		end
		test.play(2)
		test.equal({ hero().hp, gem.alive, ghoul.alive, elite.alive }, { 80, false, false, true })
	end
)
