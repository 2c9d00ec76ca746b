local stage = require("./stage.test")

local function room(character, options)
	return { mode = "practice", character = character, options = options }
end

local function shows(words)
	return table.find(test.draw(), words) ~= nil
end

test.case("a dummy takes blows, which are counted, and never dies", room("gorehorn"), function()
	local player, damage = world.seats[1].entity, content.stat("maul", "damage")
	local dummy = world.nearest({ of = player, side = "foes" })
	for _ = 1, 6 do
		player.pos = dummy.pos - vec(60, 0)
		stage.use(player, "maul")
		test.play(3)
	end
	assert(dummy.alive and dummy.hp < dummy.max_hp and shows(tostring(damage * 6)))
end)

test.case("Reset restores cooldowns, health and pallets", room("skipper"), function()
	local player, pallet = world.seats[1].entity, nil
	for _, at in world.match:get("crossings") do
		pallet = if world.tile(at) == "p" then at else pallet
	end
	stage.use(player, "burst")
	player.hp = 10
	world.set_tile(pallet, "x")
	test.press("Reset")
	test.equal({ player:attachment("burst").cooling, player.hp, world.tile(pallet) }, { 0, 100, "p" })
	assert(not player:attachment("speed"))
end)

test.case("Reset works from the menu, and no other order does anything", room("skipper"), function()
	local player = world.seats[1].entity
	player.hp = 10
	test.order("restore")
	test.equal(player.hp, 10)
	test.press("Set up")
	test.press("Reset")
	test.equal(player.hp, 100)
end)

test.case(
	"cooldowns can be off, and any perk tried",
	room("shade", { no_cooldowns = true, perks = { "arena:sidestep" } }),
	function()
		local player = world.seats[1].entity
		for _ = 1, 3 do
			stage.use(player, "sidestep")
			test.play(1)
		end
		test.equal(world.metric("used_sidestep"), 3)
	end
)

test.case("a sparring partner hunts the player", room("medic", { partner = "arena:scarecrow" }), function()
	local player = world.seats[1].entity
	test.wait(function()
		return player.hp < 100
	end, 90)
end)

for _, character in content.list({ kind = "Character", pack = "arena" }) do
	if character.carries then
		test.case(`every figure in {character.id}'s tooltips is filled in`, room(character.id), function()
			test.input({ hold = { "show_details" } })
			test.step()
			local words = table.concat(test.draw(), "\n")
			assert(string.find(words, "Cooldown %d") and not string.find(words, "[{}]"), words)
		end)
	end
end

test.case("tooltips follow a patch", {
	mode = "practice",
	character = "scarecrow",
	options = { perks = { "arena:iron_skull" } },
	set = { "arena:harvest.params.bonus=99", "arena:iron_skull.params.shorter=12" },
}, function()
	test.input({ hold = { "show_details" } })
	test.step()
	assert(shows("Sickle spends a Mark to deal 99 more damage.") and shows("Stuns wear off 12% sooner."))
end)
