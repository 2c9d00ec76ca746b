-- The two `spawn` calls and their options.

local api = require("./support.test")

api.case("a spawn takes its place, facing and team from its maker, and is credited to it", function()
	local hero = api.spawn("hero")
	hero.facing = vec(0, 1)
	local gun = hero:attach("gun")
	local own, fired = hero:spawn("bolt"), gun:spawn("bolt")
	for _, bolt in { own, fired } do
		test.equal({ bolt.pos, bolt.facing, bolt.team, bolt.owner }, { api.MIDDLE, vec(0, 1), "heroes", hero })
	end
	test.equal({ fired.weapon, own.weapon }, { gun })
end)

api.case("what a shot spawns is credited to the shot's owner and weapon", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun")
	local splinter = gun:spawn("bolt"):spawn("bolt")
	test.equal({ splinter.owner, splinter.weapon }, { hero, gun })
end)

api.case("world.spawn credits no one, even from a script", function()
	local bolt
	api.as(api.spawn("hero"), function()
		bolt = world.spawn("bolt")
	end)
	test.equal({ bolt.alive, bolt.owner, bolt.team }, { true })
end)

api.case("every option of a spawn reads back", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 100)
	local minion = world.spawn(content.get("foe"), {
		at = api.at(-100),
		facing = vec(0, 3),
		owner = hero,
		team = "rebels",
		target = foe,
		stats = { hp = 7, grit = 2 },
		set = { orders = { guard = foe } },
	})
	test.equal({ minion.pos, minion.facing, minion.owner, minion.team }, { api.at(-100), vec(0, 1), hero, "rebels" })
	test.equal({ minion.target, minion.hp, minion.max_hp, minion.grit }, { foe, 7, 7, 2 })
	test.equal(minion:get("orders"), { guard = foe })
end)

api.case("a definition's own team outranks its owner's", function()
	test.equal(api.spawn("hero"):spawn("foe").team, "foes")
end)

api.case("with an owner, a spawn outlives the attachment that made it", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun")
	local pool = gun:spawn("pool", { owner = hero })
	gun:remove()
	test.equal({ pool.alive, pool.owner }, { true, hero })
end)

api.case("with an owner, a spawn still starts where its maker is", function()
	local hero, bolt = api.spawn("hero"), api.spawn("bolt", 200)
	test.equal(bolt:spawn("pool", { owner = hero }).pos, api.at(200))
end)

api.case("with an owner, a spawn still names the attachment that made it", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun")
	test.equal(gun:spawn("pool", { owner = hero }).weapon, gun)
end)

api.case("an owner that is a shot passes the credit on to its own", function()
	local hero = api.spawn("hero")
	test.equal(world.spawn("pool", { owner = hero:spawn("bolt") }).owner, hero)
end)

api.case("each kind starts in its layer", function()
	for id, layer in { hero = "body", brute = "body", rock = "body", bolt = "shot", pool = "shot", coin = "pickup" } do
		test.equal(api.spawn(id).layer, layer)
	end
end)

api.case("an unknown id is an error that suggests the real one", function()
	api.raises("api:hero", function()
		world.spawn("heor")
	end)
end)
