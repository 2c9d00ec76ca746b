-- The statuses that deal with no health: unseen, wear, beacon, cure and aftermath.

local support = require("./support.test")

local scene = {
	defs = [[
		Status(id: "hidden", script: "@scripts/statuses/unseen.luau", params: (ends: "loud")),
		Status(id: "cloaked", script: "@scripts/statuses/unseen.luau"),
		Status(id: "veiled", like: "hidden", stacking: Separate),
		Ability(id: "shout", tags: ["loud"], action: "library:other", cooldown: 0.1),
		Ability(id: "whisper", action: "library:other", cooldown: 0.1),
		Ability(id: "hide", tags: ["loud"], action: "library:use", cooldown: 0.1,
			script: "@scripts/abilities/apply.luau", params: (applies: {"it": (id: Id("hidden"))})),

		Prop(id: "crate"), Prop(id: "rock"), Prop(id: "bush"),
		Status(id: "as_crate", script: "@scripts/statuses/wear.luau", params: (looks: [Id("crate")])),
		Status(id: "as_rock", like: "as_crate", params: (looks: [Id("rock")])),
		Status(id: "as_rock_too", like: "as_rock"),
		Status(id: "as_nothing", like: "as_crate", params: (looks: [])),

		Status(id: "revealed", script: "@scripts/statuses/beacon.luau", params: (every: 2)),

		Status(id: "cured", tags: ["ailment"], resists: ["ailment"], script: "@scripts/statuses/cure.luau"),
		Status(id: "placebo", script: "@scripts/statuses/cure.luau"),
		Status(id: "rash", tags: ["ailment"], stacking: Separate),

		Status(id: "frenzy", duration: 1, script: "@scripts/statuses/aftermath.luau",
			params: (leaves: {"it": (id: Id("library:mark"), level: 2, duration: 3)})),
		Status(id: "numb", like: "frenzy", resists: ["ailment"]),
	]],
}

local ORDERS = { { 1, 2, 3 }, { 1, 3, 2 }, { 2, 1, 3 }, { 2, 3, 1 }, { 3, 1, 2 }, { 3, 2, 1 } }

test.case("unseen: it hides until the last of several ends, in any order", scene, function()
	local hero, foe = support.hero(), support.foe(50)
	for _, order in ORDERS do
		local statuses = { hero:attach("scene:hidden"), hero:attach("scene:veiled"), hero:attach("scene:veiled") }
		for _, index in order do
			assert(not foe:sees(hero))
			statuses[index]:remove()
		end
		assert(foe:sees(hero))
	end
end)

test.case("unseen: it shows no one who was hidden already", scene, function()
	local hero = support.hero()
	for _, visibility in { "allies", "nobody" } do
		hero.visibility = visibility
		local hidden = hero:attach("scene:hidden")
		test.equal(hero.visibility, visibility)
		hidden:remove()
		test.equal(hero.visibility, visibility)
	end
end)

test.case("unseen: the cast that gives it, or gives it again, does not end it", scene, function()
	local hero = support.hero()
	hero:attach("scene:hide")
	hero:attach("scene:shout")
	for _ = 1, 3 do
		support.tap()
		test.play(0.5)
		test.equal(hero.visibility, "allies")
	end
	support.tap("other")
	test.equal(hero.visibility, "anyone")
end)

test.case("unseen: a second cast on the same tick ends it", scene, function()
	local hero = support.hero()
	hero:attach("scene:hide")
	hero:attach("scene:shout")
	test.input({ hold = { "use", "other" } })
	test.step()
	test.equal(hero.visibility, "anyone")
end)

test.case("unseen: only a cast with its tag ends it, or any if it names none", scene, function()
	local hero = support.hero()
	hero:attach("scene:whisper")
	local hidden, cloaked = hero:attach("scene:hidden"), hero:attach("scene:cloaked")
	test.step()
	support.tap("other")
	test.equal({ hidden.alive, cloaked.alive, hero.visibility }, { true, false, "allies" })
end)

test.case("unseen and wear: those from an older release end cleanly", scene, function()
	local hero = support.hero()
	local hidden, worn = hero:attach("scene:hidden"), hero:attach("scene:as_rock")
	hidden:set("overrides_visibility", nil)
	worn:set("overrides_look", nil)
	hidden:remove()
	worn:remove()
	test.equal({ hero.visibility, hero.look }, { "anyone" })
end)

test.case("wear: the newest shows, in whatever order they end", scene, function()
	local hero, looks = support.hero(), { "scene:rock", "scene:crate", "scene:rock" }
	for _, own in { false, "scene:bush" } do
		hero.look = own or nil
		for _, order in ORDERS do
			local worn =
				{ hero:attach("scene:as_rock"), hero:attach("scene:as_crate"), hero:attach("scene:as_rock_too") }
			for _, index in order do
				worn[index]:remove()
				local expected = own or nil
				for place, status in worn do
					expected = if status.alive then looks[place] else expected
				end
				test.equal(hero.look, expected)
			end
		end
	end
end)

test.case("wear: given again, it lasts longer and still comes off", scene, function()
	local hero = support.hero()
	hero:attach("scene:as_rock", { duration = 1 })
	test.play(0.5)
	hero:attach("scene:as_rock", { duration = 1 })
	test.play(0.9)
	test.equal(hero.look, "scene:rock")
	test.play(0.2)
	test.equal(hero.look, nil)
end)

test.case("wear: it leaves a look that a script has set since, and with no looks does nothing", scene, function()
	local hero = support.hero()
	local worn = hero:attach("scene:as_rock")
	hero.look = "scene:bush"
	worn:remove()
	worn = hero:attach("scene:as_nothing")
	test.equal(hero.look, "scene:bush")
	worn:remove()
	test.equal(hero.look, "scene:bush")
end)

test.case("beacon: it gives the place when given, given again, and on its beat", scene, function()
	local hero = support.hero()
	local beacon = hero:attach("scene:revealed")
	hero.pos = vec(100, 100)
	test.play(1)
	test.equal(beacon:get("at"), support.MIDDLE)
	hero:attach("scene:revealed")
	hero.pos = vec(200, 200)
	test.play(0.9)
	test.equal(beacon:get("at"), vec(100, 100))
	test.play(0.1)
	test.equal(beacon:get("at"), vec(200, 200))
end)

test.case("cure: it removes every ailment but itself, and keeps them off", scene, function()
	local hero = support.hero()
	for _, id in { "mark", "scene:rash", "scene:rash" } do
		hero:attach(id)
	end
	local winded, cured = hero:attach("winded"), hero:attach("scene:cured")
	hero:attach("mark")
	test.equal(hero:attachments(), { winded, cured })
end)

test.case("cure: one that resists nothing removes nothing", scene, function()
	local hero = support.hero()
	local mark = hero:attach("mark")
	hero:attach("scene:placebo")
	assert(mark.alive)
end)

test.case("aftermath: it comes once, at the real end, from the first giver", scene, function()
	local hero, foe = support.hero(), support.foe()
	hero:attach("scene:frenzy", { by = foe })
	test.play(0.5)
	hero:attach("scene:frenzy")
	test.play(1)
	test.equal(hero:attachment("mark"), nil)
	test.step()
	local mark = hero:attachment("mark")
	test.equal({ mark.level, mark.giver }, { 2, foe })
	test.near(mark.remaining, 3, 0.02)
end)

test.case("aftermath: it can leave what it resisted", scene, function()
	local hero = support.hero()
	hero:attach("scene:numb"):remove()
	assert(hero:attachment("mark"))
end)

test.case("a carrier can die under all of them", scene, function()
	local hero = support.hero()
	for _, id in { "hidden", "cloaked", "as_rock", "as_crate", "revealed", "frenzy" } do
		hero:attach(`scene:{id}`)
	end
	hero:hurt(1000)
	test.play(3)
	test.equal({ hero.alive, hero:attachments() }, { false, {} })
end)
