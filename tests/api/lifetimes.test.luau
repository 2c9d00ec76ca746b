-- Appearing, thinking and going: `start`, `think`, `stop`, and what a thing is once it has gone.

local api = require("./support.test")

local ARMED = [[Character(id: "armed", like: "api:hero", carries: {"charm": (id: "api:charm", level: 2)})]]

api.case("start and then any_start are called before spawn returns", function()
	local journal = api.journal({ hero = "hero" }, { "start" })
	local appeared = api.calls(world.match, "any_start")
	local hero = api.spawn("hero")
	test.equal(journal, { "hero start" })
	test.equal(appeared, { { hero } })
end)

api.case("any_start hears of shots and pickups, and not of attachments", function()
	local hero = api.spawn("hero")
	local appeared = api.calls(hero:attach("charm"), "any_start")
	local bolt, coin = api.spawn("bolt"), api.spawn("coin")
	hero:attach("poison")
	test.equal(appeared, { { bolt }, { coin } })
end)

api.case("start finds what the entity carries and what its spawn set", ARMED, function()
	local found
	api.on("scene:armed", "start", function(self)
		found = { self:attachment("charm").level, self:get("rank"), self.speed }
	end)
	world.spawn("scene:armed", { set = { rank = 3 }, stats = { speed = 7 } })
	test.equal(found, { 2, 3, 7 })
end)

api.case("start is called though something carried has written to the state first", ARMED, function()
	api.on("charm", "start", function(self)
		self.owner.state.charmed = true
	end)
	local starts = api.calls("scene:armed", "start")
	api.spawn("scene:armed")
	test.equal(#starts, 1)
end)

api.case("start is called in a behaviour that has already used its state for a signal", function()
	local started = {}
	api.on("layered", "signal", function(self)
		self.state.heard = true
	end)
	api.on("layered", "start", function(self)
		table.insert(started, self.params.name)
		world.signal("here")
	end)
	api.spawn("layered")
	test.equal(started, { "main", "a", "b" })
end)

api.case("a script runs before its behaviours, each with its own params and state", function()
	local seen = {}
	api.on("layered", "start", function(self)
		self.state.name = self.params.name
	end)
	api.on("layered", "think", function(self)
		table.insert(seen, self.state.name)
	end)
	local layered = api.spawn("layered")
	test.step()
	test.equal(seen, { "main", "a", "b" })
	test.equal({ layered.params.name, layered.state.name }, { "main", "main" })
end)

api.case("think is called once a tick, oldest first, though an older place has come free", function()
	local gone, old = api.spawn("hero"), api.spawn("hero", 100)
	gone:remove()
	test.step()
	local charm = old:attach("charm")
	local young = api.spawn("hero", 200)
	local journal = api.journal({ old = old, charm = charm, young = young }, { "think" })
	test.step()
	test.equal(journal, { "old think", "charm think", "young think" })
end)

api.case("think is not called on what an earlier think has removed", function()
	local first, second = api.spawn("hero"), api.spawn("hero", 100)
	api.on(first, "think", function()
		second:remove()
	end)
	local journal = api.journal({ second = second }, { "think", "stop" })
	test.step()
	test.equal(journal, { "second stop" })
end)

-- Each makes something, and sets it on its way out.
local ENDINGS = {
	["dies of a hit"] = function()
		local hero = api.spawn("hero")
		hero:hurt(1000)
		return hero
	end,
	["has its health set to 0"] = function()
		local hero = api.spawn("hero")
		hero.hp = 0
		return hero
	end,
	["outlasts its duration"] = function()
		return world.spawn("hero", { stats = { duration = 0.1 } })
	end,
	["is a status that runs out"] = function()
		return api.spawn("hero"):attach("poison", { duration = 0.1 })
	end,
	["is carried by one who dies"] = function()
		local hero = api.spawn("hero")
		local charm = hero:attach("charm")
		hero.hp = 0
		return charm
	end,
	["was made by a status that runs out"] = function()
		return api.spawn("hero"):attach("poison", { duration = 0.1 }):spawn("pool")
	end,
	["is a shot that is spent"] = function()
		api.spawn("foe", 50)
		return api.spawn("hero"):spawn("bolt")
	end,
	["is a shot that meets a wall"] = function()
		world.set_tile(api.at(80), "#")
		return api.spawn("bolt")
	end,
	["is a shot that leaves the map"] = function()
		return api.spawn("bolt", 450)
	end,
	["is a pickup that is collected"] = function()
		api.spawn("hero").magnet = 1
		return api.spawn("coin")
	end,
}

for ending, make in ENDINGS do
	api.case(`stop is called once on what {ending}`, function()
		local thing = make()
		local stops = api.calls(thing, "stop")
		test.play(0.5)
		test.equal({ #stops, thing.alive }, { 1, false })
	end)
end

api.case("removal stops an entity, what it carries and what that made, while each can still be read", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun")
	local pool, own = gun:spawn("pool"), hero:spawn("pool")
	local places = {}
	for _, thing in { hero, gun, pool } do
		api.on(thing, "stop", function(self)
			table.insert(places, self.pos)
		end)
	end
	local journal = api.journal({ hero = hero, gun = gun, pool = pool, own = own }, { "stop" })
	hero:remove()
	test.equal(journal, { "hero stop", "gun stop", "pool stop" })
	test.equal(places, { api.MIDDLE, api.MIDDLE, api.MIDDLE })
end)

api.case("what an attachment made is stopped oldest first", function()
	local charm = api.spawn("hero"):attach("charm")
	local journal = api.journal({ old = charm:spawn("pool"), young = charm:spawn("pool") }, { "stop" })
	charm:remove()
	test.equal(journal, { "old stop", "young stop" })
end)

api.case("statuses that run out together are stopped oldest first", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 100)
	local gone = hero:attach("charm")
	local old = hero:attach("poison", { duration = 0.1 })
	gone:remove()
	local young = foe:attach("poison", { duration = 0.1 })
	local journal = api.journal({ old = old, young = young }, { "stop" })
	test.play(0.2)
	test.equal(journal, { "old stop", "young stop" })
end)

api.case("stop is called once though it removes itself and its carrier", function()
	local hero = api.spawn("hero")
	local charm = hero:attach("charm")
	api.remove_in(hero, "stop")
	api.on(charm, "stop", function(self)
		self:remove()
		hero:remove()
	end)
	local journal = api.journal({ hero = hero, charm = charm }, { "stop" })
	charm:remove()
	table.sort(journal)
	test.equal(journal, { "charm stop", "hero stop" })
end)

api.case("stop is called in every behaviour of what removes itself in start", function()
	api.on("layered", "start", function(self)
		if self.params.name == "b" then
			self:remove()
		end
	end)
	local stops = api.calls("layered", "stop")
	test.equal(api.spawn("layered").alive, false)
	test.equal(#stops, 3)
end)

api.case("stop can leave something behind, but can't attach to what is going", function()
	local hero = api.spawn("hero")
	local coin, charm
	api.on(hero, "stop", function(self)
		coin = self:spawn("coin")
		charm = self:attach("charm")
	end)
	hero:remove()
	test.equal({ coin.alive, coin.pos, charm }, { true, api.MIDDLE })
end)

api.case("what is attached to the dying is started and stopped", function()
	local hero = api.spawn("hero")
	api.on(hero, "died", function(self)
		self:attach("charm")
	end)
	local journal = api.journal({ charm = "charm" }, { "start", "stop" })
	hero.hp = 0
	test.step()
	test.equal(journal, { "charm start", "charm stop" })
end)

local function check_blank(thing: any, names: string)
	for name in string.gmatch(names, "%S+") do
		local value = thing[name]
		assert(not value or value == 0 or value == vector.zero, `{name} reads as {value}`)
	end
end

local SHARED = "id def alive remaining age pos facing team seat owner max_hp speed radius mass damage_taken grit"

api.case("an entity that has gone reads as zero, false or nil, and ignores changes", function()
	local hero, foe = api.player(), api.spawn("foe", 100)
	hero:set("rank", 1)
	hero:remove()
	local heir = api.spawn("hero", 200)
	hero.hp, hero.speed, hero.pos, hero.team, hero.target, hero.remaining = 1, 1, vec(1, 1), "foes", foe, 1
	hero:set("rank", 2)
	hero:dash(vec(10, 0), 1)
	hero:go_to(foe)
	hero:remove()
	check_blank(hero, `{SHARED} hp weapon layer target chase heading dashing busy look tint travel`)
	test.equal({ hero:hurt(1), hero:heal(1), hero:is("brave"), hero:sees(foe) }, { 0, 0, false, false })
	test.equal({ hero:get("rank"), hero:attach("charm"), hero:send("question"), world.seats[1].entity }, {})
	test.equal({ hero:attachments(), hero.waypoints }, { {}, {} })
	test.equal({ heir.alive, heir.hp, heir.speed, heir.pos }, { true, 100, 60, api.at(200) })
end)

api.case("the visibility of an entity that has gone is nil", function()
	local hero = api.spawn("hero")
	hero:remove()
	test.equal(hero.visibility, nil)
end)

api.case("an attachment that has gone reads as zero, false or nil, and ignores changes", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun", { by = hero })
	gun:remove()
	gun.level, gun.cooling, gun.winding, gun.damage = 2, 1, 1, 1
	gun:modify("speed", { flat = 1 })
	check_blank(gun, `{SHARED} giver level cooling winding damage`)
	test.equal({ gun:made(), hero.speed }, { {}, 60 })
end)

api.case("an attachment that has gone does not say that it was cast", function()
	local gun = api.spawn("hero"):attach("gun")
	gun:remove()
	test.equal(gun:cast(), false)
end)

api.case("a maker that has gone leaves no stray at the corner of the map", function()
	local gun = api.spawn("hero"):attach("gun")
	gun:remove()
	pcall(gun.spawn, gun, "pool")
	test.equal(world.count("pool"), 0)
end)

api.case("alive is false as soon as health runs out", function()
	local hero = api.spawn("hero")
	hero:hurt(100)
	test.equal({ hero.alive, hero.id }, { false, "api:hero" })
	test.step()
	test.equal(hero.id, nil)
end)

api.case("remaining starts at duration and counts down as age counts up", function()
	local pool = world.spawn("pool", { stats = { duration = 1 } })
	local poison = api.spawn("hero"):attach("poison")
	for _, thing in { pool, poison } do
		test.near(thing.remaining, 1)
		thing.duration = 3
	end
	test.play(0.25)
	for _, thing in { pool, poison } do
		test.near(thing.remaining, 0.75)
		test.near(thing.age, 0.25)
	end
end)

api.case("remaining can be set, and with nil it lasts", function()
	local hero = api.spawn("hero")
	local brief = { api.spawn("pool"), hero:attach("charm") }
	local lasting = { world.spawn("pool", { stats = { duration = 0.1 } }), hero:attach("poison", { duration = 0.1 }) }
	for at = 1, 2 do
		brief[at].remaining = 0.25
		lasting[at].remaining = nil
		test.near(brief[at].remaining, 0.25)
	end
	test.play(0.3)
	for at = 1, 2 do
		test.equal({ brief[at].alive, lasting[at].alive, lasting[at].remaining }, { false, true })
	end
end)

api.case("a remaining of 0 or less ends a thing within a tick", function()
	local pool, charm = api.spawn("pool"), api.spawn("hero"):attach("charm")
	pool.remaining, charm.remaining = 0, -1
	test.step()
	test.equal({ pool.alive, charm.alive }, { false, false })
end)

api.case("an attachment's remaining starts at its duration as modifiers leave it", function()
	local hero = api.spawn("hero")
	hero:attach("charm"):modify("duration", { times = 0.5, of = "harmful" })
	local poison = hero:attach("poison")
	test.near(poison.duration, 0.5)
	test.near(poison.remaining, 0.5)
end)
