-- The rules, the bots and the screens hold for what a mod adds, however few fields it has.

local BARE = [[
	Character(id: "ghost", tags: ["survivor"]),
	Character(id: "stump", tags: ["survivor"], hp: 10, sight: 0, carries: {"q": (id: "trick"), "p": (id: "knack")}),
	Character(id: "lump", tags: ["killer"]),
	Character(id: "brute", like: "arena:killer", carries: {"attack": (id: "shove")}),
	Ability(id: "trick", tags: ["ability"], action: "arena:ability_1"),
	Ability(id: "shove", hint: (purpose: "attack")),
	Passive(id: "knack", tags: ["trait"]),
	Passive(id: "charm", tags: ["survivor_perk", "killer_perk"]),
	Ability(id: "gadget", tags: ["survivor_perk"]),
	Status(id: "itch", tags: ["status"]),
	Prop(id: "stone", tags: ["objective"]),
	Prop(id: "lever", tags: ["interactive", "fixture", "portal", "hazard"], team: "killer"),
	Zone(id: "call", tags: ["ping", "landmark", "healing"], team: "survivors"),
	Enemy(id: "rat", team: "vermin", hp: 5),
	Map(id: "flat", tags: ["hunting_ground"], size: (900, 900)),
	Map(id: "plain", like: "arena:grounds", size: (900, 900)),
]]

for index, own in { "ghost", "stump", "lump", "brute" } do
	local seats = { { character = `scene:{own}` } }
	for _, other in { "scene:ghost", "scene:stump", "scene:lump", "scene:brute", "medic", "parasite" } do
		table.insert(seats, { character = other, bot = true })
	end
	test.case(`a hunt among bare definitions can be played as the {own}`, {
		mode = "hunt",
		defs = BARE,
		seats = seats,
		map = if index % 2 == 0 then "scene:flat" else "scene:plain",
		options = { perks = { "scene:charm", "scene:gadget" } },
		set = { "arena:results.params.delay=0" },
	}, function()
		local body = world.seats[1].entity
		body:attach("scene:itch")
		for _, id in { "stone", "lever", "call", "rat" } do
			world.spawn(`scene:{id}`, { at = body.pos + vec(20, 0) })
		end
		for _, action in { "move", "interact", "ping", "show_details", "ability_1", "attack", "sprint" } do
			test.input({ hold = if action == "move" then {} else { action }, aim = body.pos + vec(20, 0) })
			test.play(4)
			test.draw()
		end
		world.match:send("conclude", "killer")
		assert(table.find(test.draw(), "Return to Lobby"), "there are no results")
	end)
end

local saved = { survivor = "scene:stump", map = "scene:flat", survivor_perks = { "scene:charm", "scene:gadget" } }
for label, words in { ["Ready Up"] = "trick", Perks = "gadget", Shop = "lump", Inventory = "charm" } do
	test.case(`the panel {label} shows bare definitions`, { mode = "lobby", defs = BARE, saved = saved }, function()
		test.press(label)
		assert(table.find(test.draw(), words), `"{words}" is not shown`)
	end)
end

test.case(
	"the practice room can be set up with bare definitions",
	{ mode = "practice", defs = BARE, character = "scene:ghost" },
	function()
		test.play(1)
		test.press("Set up")
		assert(table.find(test.draw(), "stump"), "a character is not offered")
	end
)

local function foes()
	local survivor = world.seats[1].entity
	return survivor, world.nearest({ of = survivor, tag = "killer" })
end

test.case(
	"nothing is paid for stunning or killing one's own side",
	{ mode = "hunt", seats = { {}, { character = "skipper" } } },
	function()
		local survivor = foes()
		local friend = world.seats[2].entity
		test.play(world.match:get("starts") + 0.1)
		for _, victim in { survivor, friend } do
			victim:attach("stunned", { by = survivor, duration = 1 })
		end
		friend:hurt(1000, { by = survivor })
		test.step()
		test.equal({ friend.alive, world.saved("coins") }, { false, nil })
	end
)

test.case("coins are saved as they are earned, and once", { mode = "hunt", saved = { coins = 100 } }, function()
	local survivor, killer = foes()
	killer:attach("stunned", { by = survivor, duration = 60 })
	test.equal(world.saved("coins"), 104)
	test.play(world.match:get("starts") + 7)
	test.equal(world.saved("coins"), 105)
	world.match:send("conclude", "killer")
	test.equal({ world.saved("coins"), world.metric("coins") }, { 140, 40 })
end)
