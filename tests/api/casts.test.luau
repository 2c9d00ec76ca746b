-- Weapons and abilities: actions, windups, casts, cooldowns and endlag.

local api = require("./support.test")

local HANDLERS = { "press", "release", "before_cast", "cast" }

local function hold(...: string)
	test.input({ hold = { ... } })
end

api.case("a weapon casts at power 1 whenever it is ready", function()
	local gun = api.spawn("hero"):attach("gun")
	local casts = api.calls(gun, "cast")
	test.step()
	test.near(gun.cooling, 0.5)
	test.play(1.2)
	test.equal(casts, { { 1 }, { 1 }, { 1 } })
end)

api.case("weapons cast oldest first, though an older place has come free", function()
	local hero = api.spawn("hero")
	local gone, old = hero:attach("charm"), hero:attach("gun")
	gone:remove()
	local journal = api.journal({ old = old, young = hero:attach("gun") }, { "cast" })
	test.step()
	test.equal(journal, { "old cast", "young cast" })
end)

api.case("an ability is pressed, winds up, casts, and is released", function()
	local spell = api.player():attach("spell")
	spell.windup = 0.25
	local journal = api.journal({ spell = spell }, HANDLERS)
	test.step(2)
	test.equal(journal, {})
	hold("fire")
	test.step()
	test.equal(journal, { "spell press", "spell before_cast" })
	test.near(spell.winding, 0.25)
	test.play(0.25)
	hold()
	test.step()
	test.equal(journal, { "spell press", "spell before_cast", "spell cast", "spell release" })
end)

api.case("after_cast tells the carrier and all that it carries what was cast", function()
	local hero = api.spawn("hero")
	local gun, charm = hero:attach("gun"), hero:attach("charm")
	local journal = api.journal({ hero = hero, gun = gun, charm = charm }, { "after_cast" })
	local calls = api.calls(hero, "after_cast")
	test.step()
	test.equal({ journal, calls }, { { "hero after_cast", "gun after_cast", "charm after_cast" }, { { gun } } })
end)

for _, handler in { "before_cast", "cast" } do
	api.case(`returning false from {handler} leaves it ready, with no after_cast and no endlag`, function()
		local hero = api.player()
		local spell = hero:attach("spell")
		spell.endlag = 1
		api.refuse(spell, handler)
		local tries, after = api.calls(spell, handler), api.calls(hero, "after_cast")
		hold("fire")
		test.step(3)
		test.equal({ #tries, #after, spell.cooling, hero.busy }, { 3, 0, 0, 0 })
	end)
end

api.case("the method cast costs nothing, has no after_cast, and tells of a refusal", function()
	local hero = api.spawn("hero")
	local spell = hero:attach("spell")
	local journal = api.journal({ hero = hero, spell = spell }, { "before_cast", "after_cast" })
	local casts = api.calls(spell, "cast")
	test.equal({ spell:cast(), spell:cast(0.5), spell.cooling }, { true, true, 0 })
	test.equal({ casts, journal }, { { { 1 }, { 0.5 } }, {} })
	api.refuse(spell, "cast")
	test.equal(spell:cast(), false)
end)

api.case("cooling can be set, in cast too", function()
	local gun = api.spawn("hero"):attach("gun")
	gun.cooling = 0.25
	test.near(gun.cooling, 0.25)
	api.on(gun, "cast", function(self)
		self.cooling = 2
	end)
	local casts = api.calls(gun, "cast")
	test.play(0.2)
	test.equal(#casts, 0)
	test.play(1)
	test.equal(#casts, 1)
end)

api.case("a windup that before_cast sets is the one that is wound", function()
	local gun = api.spawn("hero"):attach("gun")
	api.on(gun, "before_cast", function(self)
		self.windup = 0.5
	end)
	local casts = api.calls(gun, "cast")
	test.step(2)
	test.equal(#casts, 0)
end)

api.case("winding can be shortened, and nil cancels it", function()
	local hero = api.player()
	local spell = hero:attach("spell")
	spell.windup = 1
	local casts = api.calls(spell, "cast")
	for _, winding in { false, 0.1 } do
		hold("fire")
		test.step()
		hold()
		spell.winding = winding or nil
		test.play(if winding then 0.15 else 1.1)
		test.equal({ #casts, spell.winding }, { if winding then 1 else 0 })
	end
end)

api.case("endlag makes the carrier busy for abilities, and not for weapons", function()
	local hero = api.player()
	hero:attach("spell").endlag = 0.25
	hold("fire")
	test.step()
	test.near(hero.busy, 0.25, 0.02)
	local journal = api.journal({ ward = hero:attach("ward"), gun = hero:attach("gun") }, { "cast" })
	hold("guard")
	test.play(0.2)
	test.equal(journal, { "gun cast" })
	test.play(0.1)
	test.equal(journal, { "gun cast", "ward cast" })
end)

api.case("busy can be set and cleared", function()
	local hero = api.player()
	local casts = api.calls(hero:attach("spell"), "cast")
	hero.busy = 1
	test.near(hero.busy, 1)
	hold("fire")
	test.step(5)
	test.equal(#casts, 0)
	hero.busy = 0
	test.step()
	test.equal(#casts, 1)
end)

api.case("an ability that its cast uses up still has its after_cast and its endlag", function()
	local hero = api.player()
	local spell = hero:attach("spell")
	spell.endlag = 0.5
	api.remove_in(spell, "cast")
	local after = api.calls(hero, "after_cast")
	hold("fire")
	test.step()
	test.equal(#after, 1)
	test.near(hero.busy, 0.5, 0.02)
end)

api.case("a status that blocks casts cancels a windup, and press is still heard", function()
	local hero = api.player()
	local spell = hero:attach("spell")
	spell.windup = 0.1
	hold("fire")
	test.step()
	hero:attach("stun")
	local journal = api.journal({ spell = spell, gun = hero:attach("gun") }, HANDLERS)
	hold()
	test.step()
	hold("fire")
	test.play(0.2)
	test.equal({ journal, spell.winding }, { { "spell release", "spell press" } })
end)

api.case("a stun that is over within the tick still cancels a windup", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun")
	gun.windup = 1
	test.step()
	hero:attach("stun"):remove()
	test.equal(gun.winding, nil)
end)

api.case("a carrier that is stunned in before_cast does not cast", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun")
	api.on(gun, "before_cast", function()
		hero:attach("stun")
	end)
	local casts = api.calls(gun, "cast")
	test.step(2)
	test.equal(#casts, 0)
end)

api.case("one who is out of health casts no more", function()
	local hero = api.spawn("hero")
	local casts = api.calls(hero:attach("gun"), "cast")
	hero.hp = 0
	test.step()
	test.equal(#casts, 0)
end)

api.case(
	"a weapon that needs a target stays ready until a foe is within range",
	[[Weapon(id: "bow", like: "api:gun", needs_target: true, range: 100)]],
	function()
		local casts = api.calls(api.spawn("hero"):attach("scene:bow"), "cast")
		api.spawn("hero", -50)
		local foe = api.spawn("foe", 200)
		test.step(3)
		test.equal(#casts, 0)
		foe.pos = api.at(90)
		test.step()
		test.equal(#casts, 1)
	end
)

-- Returns a seat that holds `fire` in one body, a second body, and a journal of what their abilities hear from now on.
local function holding(): (Seat, Entity, { string })
	local old, new = api.player(), api.spawn("hero", 100)
	local spells = { old = old:attach("spell"), new = new:attach("spell") }
	hold("fire")
	test.step(2)
	return world.seats[1], new, api.journal(spells, { "press", "release" })
end

api.case("a held action follows its seat to another body", function()
	local seat, new, journal = holding()
	seat.entity = new
	test.step(2)
	test.equal(journal, { "old release", "new press" })
	hold()
	test.step()
	test.equal(journal, { "old release", "new press", "new release" })
end)

api.case("a held action follows its seat to an older body, and is released first", function()
	local new = api.spawn("hero", 100)
	local spells = { new = new:attach("spell"), old = api.player():attach("spell") }
	hold("fire")
	test.step(2)
	local journal = api.journal(spells, { "press", "release" })
	world.seats[1].entity = new
	test.step()
	test.equal(journal, { "old release", "new press" })
end)

api.case("a body that loses its seat is told release", function()
	local seat, _, journal = holding()
	seat.entity = nil
	test.step(2)
	test.equal(journal, { "old release" })
end)

api.case("a body that an idle seat takes over is told release", function()
	local seat, _, journal = holding()
	world.add_seat().entity = seat.entity
	test.step(2)
	test.equal(journal, { "old release" })
end)

api.case("a seat that moves as it lets go releases only what it pressed", function()
	local seat, new, journal = holding()
	seat.entity = new
	hold()
	test.step(2)
	test.equal(journal, { "old release" })
end)

api.case("a seat that is given the body that it has releases nothing", function()
	local seat, _, journal = holding()
	local body = seat.entity
	seat.entity = body
	test.step(2)
	test.equal(journal, {})
end)

api.case("an ability that is given while its action is held is pressed before it is released", function()
	local hero = api.player()
	hold("fire")
	test.step(2)
	local journal = api.journal({ spell = hero:attach("spell") }, { "press", "release" })
	test.step(2)
	hold()
	test.step()
	test.equal(journal, { "spell press", "spell release" })
end)

api.case("an action that came up during a pause is released after it", function()
	local seat, _, journal = holding()
	api.as(world.match, function()
		seat:offer("chosen", { options = { 1 }, pauses = true })
	end)
	hold()
	test.step(3)
	test.answer(1)
	test.equal(journal, { "old release" })
end)
