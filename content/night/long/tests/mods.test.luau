-- The rules and the screens hold for what a mod adds, however few fields it has.

local support = require("./support.test")

local hero = support.hero
local quiet = support.quiet
local sees = support.sees

local COLLECTORS = [[
	Enemy(id: "thief", team: "night", hp: 50, magnet: 60),
	Character(id: "pet", team: "player", magnet: 60),
]]

local function feed(collector, pickup)
	local dropped = world.spawn(pickup, { at = collector.pos, stats = { xp = 3 } })
	test.step(2)
	return dropped
end

test.case("what a foe collects is not the hero's", quiet({ defs = COLLECTORS }), function()
	support.disarm()
	local thief = world.spawn("scene:thief", { at = hero().pos + vec(300, 0) })
	thief.hp = 1
	for _, pickup in { "soul", "coin", "purse", "roast", "sun_flare", "gem_magnet" } do
		assert(not feed(thief, pickup).alive, `the {pickup} was not taken`)
	end
	assert(feed(thief, "chest").alive, "the chest was taken")
	test.equal({ world.match:get("xp"), world.metric("gold"), world.metric("meals") }, { 0, 0, 0 })
	test.equal({ hero().hp, thief.hp, #world.seats[1].offers }, { 100, 31, 0 })
end)

test.case("what an ally collects is, at the hero's rates", quiet({ defs = COLLECTORS }), function()
	hero().wisdom, hero().greed = 2, 10
	local pet = world.spawn("scene:pet", { at = hero().pos + vec(300, 0) })
	feed(pet, "soul")
	feed(pet, "coin")
	test.equal({ world.match:get("xp"), world.metric("gold") }, { 6, 20 })
end)

test.case("the hero crits foes, and neither himself nor an ally", quiet(), function()
	hero().crit = 100
	local ally = world.spawn("scene:dummy", { at = hero().pos + vec(900, 0), team = "player" })
	local foe = world.spawn("scene:dummy", { at = hero().pos + vec(900, 90) })
	local taken = {}
	for index, victim in { hero(), ally, foe } do
		taken[index] = victim:hurt(10, { by = hero() })
	end
	test.equal(taken, { 10, 10, 20 })
end)

test.case("a companion who falls ends nothing, and leaves nothing", quiet({ character = "sister" }), function()
	local twin = world.spawn("sister", { at = hero().pos + vec(300, 0), stats = { xp = 5 } })
	for _ = 1, 2 do
		twin.hp = 0
		test.step()
	end
	test.equal({ twin.alive, world.outcome, world.metric("kills"), world.count("soul") }, { false, nil, 0, 0 })
	hero().hp = 0
	test.step()
	assert(hero().alive, "the twin has used up the hero's second life")
end)

test.case(
	"a boss counts, and an elite leaves its chest, with no xp",
	quiet({ defs = [[Enemy(id: "boss", tags: ["long_boss"], hp: 5), Enemy(id: "blob", hp: 5)]] }),
	function()
		local boss, elite = support.raise("scene:boss", vec(400, 0)), support.raise("scene:blob", vec(400, 90))
		elite:attach("elite")
		feed(hero(), "sun_flare")
		assert(boss.alive and elite.alive and boss.team == "night")
		boss.hp, elite.hp = 0, 0
		test.step()
		test.equal({ world.metric("kills"), world.metric("slain.scene:boss"), world.count("chest") }, { 2, 1, 1 })
	end
)

test.case("enemies that do not pursue still count towards the horde's limit", {
	mode = "long",
	set = { "night:long.behaviours.horde.params.most=30", "night:long.behaviours.horde.params.spawns=[40]" },
	defs = [[Enemy(id: "stump", tags: ["long_enemy"], weight: 1e9)]],
}, function()
	test.play(9)
	test.equal(world.count("scene:stump"), 30)
end)

local BARE = [[
	Character(id: "nobody", tags: ["long_hero"]),
	Character(id: "mortal", tags: ["long_hero"], hp: 1),
	Enemy(id: "blob"),
	Enemy(id: "biter", name: "Biter", chase: "player", speed: 400, damage: 1000),
	Enemy(id: "boss", tags: ["long_boss"]),
	Zone(id: "pit", tags: ["danger", "landmark"]),
	Pickup(id: "pebble", tags: ["long_find", "landmark", "gem"]),
	Event(id: "blobs", name: "Blobs!", minute: 0.01, enemy: "blob", formation: "swarm"),
	Event(id: "bosses", minute: 0.01, enemy: "boss"),
	Event(id: "late", minute: 5, enemy: "blob"),
	Weapon(id: "stick", tags: ["long_weapon"], weight: 1e9),
	Weapon(id: "staff"),
	Passive(id: "hat", tags: ["long_passive"], weight: 1e9),
	Passive(id: "knack", tags: ["long_mastery"]),
	Passive(id: "gift", tags: ["long_boon"]),
	Passive(id: "mood", tags: ["long_tier"]),
	Status(id: "glow", tags: ["long_blessing"]),
	Evolution(id: "recipe", weapon: "stick", passive: "hat", into: "staff"),
	Unlock(id: "free", opens: "gift", metric: "nothing", goal: 0),
	Unlock(id: "soon", opens: "staff", metric: "runs"),
	Span(id: "ever"),
	Map(id: "flat", tags: ["long_stage"], size: (900, 900)),
	Map(id: "plain", like: "night:long_stage", size: (3000, 3000)),
]]

for _, map in { "scene:flat", "scene:plain" } do
	local options = { tier = "scene:mood", span = if map == "scene:flat" then "scene:ever" else nil }
	local scene = quiet({ defs = BARE, map = map, character = "scene:nobody", options = options, events = {} })
	test.case(`bare definitions can be played, dealt and evolved on {map}`, scene, function()
		world.spawn("scene:pit", { at = hero().pos + vec(90, 0) })
		world.spawn("scene:pebble", { at = hero().pos + vec(0, 2000) })
		test.draw()
		test.play(1)
		assert(sees("Blobs!"), "the event was not announced")
		for _, id in { "scene:stick", "scene:hat" } do
			support.level_up()
			test.draw()
			assert(support.take("learn", id), `{id} was not dealt`)
		end
		world.signal("chest")
		assert(sees("Evolved") and hero():attachment("scene:staff"), "the stick did not evolve")
	end)
end

test.case(
	"a bare hero is hunted, and the results and every menu can show bare definitions",
	quiet({
		defs = BARE,
		character = "scene:mortal",
		set = { "night:long_results.params.delay=0", "night:long_results.params.guard=0" },
		saved = {
			long_chosen = { hero = "scene:nobody", stage = "scene:flat", tier = "scene:mood", span = "scene:ever" },
			long_recipes = { ["scene:recipe"] = true },
		},
	}),
	function()
		support.raise("scene:biter", vec(100, 0))
		test.wait(function()
			return world.outcome
		end)
		assert(sees("Slain by: Biter"), "the slayer is not named")
		test.press(content.get("text_prepare").text.en)
		test.press("Boons")
		test.press("Back")
		test.press("Codex")
		assert(sees("Unlocked"), "the codex is not shown")
	end
)

test.case("a weapon with only the tag of the pool takes a slot", quiet({ defs = BARE }), function()
	hero().weapon_slots = 2
	hero():attach("scene:stick")
	for _, id in support.dealt(support.level_up()) do
		assert(content.get(id).kind ~= "Weapon" or hero():attachment(id), `{id} has no slot`)
	end
end)
