local support = require("./support.test")

local dealt = support.dealt
local disarm = support.disarm
local hero = support.hero
local level_up = support.level_up
local quiet = support.quiet
local raise = support.raise
local take = support.take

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
	"masteries follow once six weapons and six passives are full, and every card says what it adds",
	quiet(),
	function()
		local function levels()
			local sum = 0
			for _, held in hero():attachments() do
				sum += held.level
			end
			return sum
		end
		repeat
			local before, card = levels(), level_up().options[1]
			local figures = 0
			for _, words in test.draw() do
				figures += if string.find(words, "^[-+%d][%d.%%]* → ") then 1 else 0
			end
			assert(card.level == 1 or figures > 0, `{card.id} shows no figure at level {card.level}`)
			test.answer(1)
			test.equal(levels(), before + 1)
		until hero():attachment("long_mastery")
		for _, tag in { "long_weapon", "long_passive" } do
			test.equal(#hero():attachments(tag), 6)
			for _, held in hero():attachments(tag) do
				test.equal(held.level, held.def.max_level)
			end
		end
		hero().hp = 10
		level_up()
		assert(not take("reroll") and not take("banish", "night:feast"), "a tool of no use was offered")
		assert(take("learn", "night:feast") and hero().hp >= 50, "a feast did not heal")
	end
)

test.case("every item and status has a name in both languages, and an icon", quiet(), function()
	local function check(def)
		assert(def.icon and def.name and def.name.en and def.name.zh, `{def.id} lacks a name or an icon`)
	end
	for _, tag in { "weapon", "long_passive", "long_mastery", "long_boon", "long_tier", "long_hero", "long_stage" } do
		for _, def in content.list({ tag = tag, pack = "night" }) do
			check(def)
		end
	end
	for _, def in content.list({ kind = "Status", pack = "night" }) do
		check(def)
	end
end)

for _, found in { "brazier", "shrine" } do
	test.case(`a shared seed deals the same cards to one who finds a {found}`, quiet({ seed = 7 }), function()
		world.spawn(found, { at = hero().pos + vec(40, 0) })
		test.wait(function()
			return world.metric(`{found}s`) > 0
		end)
		test.equal(dealt(level_up()), { "night:stakes", "night:wisps", "night:glaive", "night:hourglass" })
	end)
end
