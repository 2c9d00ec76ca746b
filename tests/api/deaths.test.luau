-- Dying: `died`, `killed`, `any_died`, being saved, and the tally.

local api = require("./support.test")

local HANDLERS = { "died", "killed", "stop" }

local function frail_foe(): Entity
	return world.spawn("foe", { at = api.at(50), stats = { hp = 5 } })
end

api.case("a death is told later in the tick to the victim, the attacker and all, before stop", function()
	local hero, foe = api.spawn("hero"), frail_foe()
	local things = { hero = hero, gun = hero:attach("gun"), foe = foe, charm = foe:attach("charm") }
	local journal = api.journal(things, HANDLERS)
	api.on(world.match, "any_died", function(_, hit)
		table.insert(journal, `any_died {hit.victim.id}`)
	end)
	foe:hurt(10, { by = hero })
	test.equal(journal, {})
	test.step()
	test.equal(
		journal,
		{ "foe died", "charm died", "hero killed", "gun killed", "any_died api:foe", "foe stop", "charm stop" }
	)
end)

api.case("setting health to 0 is a death with no attacker, and removal is no death", function()
	local slain, removed = api.spawn("foe"), api.spawn("foe", 100)
	local deaths = api.calls(world.match, "any_died")
	slain.hp = 0
	removed:remove()
	test.step()
	test.equal({ #deaths, deaths[1][1].victim, deaths[1][1].attacker }, { 1, slain })
end)

api.case("one who is killed in think dies in that tick", function()
	local foe = frail_foe()
	api.on(world.match, "think", function()
		foe:hurt(10)
	end)
	local deaths = api.calls(foe, "died")
	test.step()
	test.equal(#deaths, 1)
end)

api.case("a chain of deaths is told to every link", function()
	local chain = {}
	for link = 1, 30 do
		chain[link] = api.spawn("foe", link * 25 - 400)
	end
	local count = 0
	api.on("foe", "died", function()
		count += 1
		if chain[count + 1] then
			chain[count + 1]:hurt(100)
		end
	end)
	chain[1].hp = 0
	test.step(3)
	test.equal(count, 30)
end)

api.case("a shot that flies on is told killed", function()
	frail_foe()
	local bolt = api.spawn("hero"):spawn("bolt", { stats = { pierce = 2 } })
	local journal = api.journal({ bolt = bolt }, HANDLERS)
	test.play(0.2)
	test.equal(journal, { "bolt killed" })
end)

api.case("a shot that is spent by its hit is told killed, and then stop", function()
	frail_foe()
	local journal = api.journal({ bolt = api.spawn("hero"):spawn("bolt") }, HANDLERS)
	test.play(0.2)
	test.equal(journal, { "bolt killed", "bolt stop" })
end)

api.case("a spent shot is told killed though its owner has gone, and still has its state", function()
	frail_foe()
	local hero = api.spawn("hero")
	local bolt = hero:spawn("bolt")
	bolt.state.bounty = 7
	hero:remove()
	local bounty
	api.on(bolt, "killed", function(self)
		bounty = self.state.bounty
	end)
	test.play(0.2)
	test.equal(bounty, 7)
end)

api.case("what a spent shot carries is told killed", function()
	frail_foe()
	local kills = api.calls(api.spawn("hero"):spawn("bolt"):attach("charm"), "killed")
	test.play(0.2)
	test.equal(#kills, 1)
end)

api.case("a death can be told by the tags of the spent shot that caused it", function()
	local was_sharp
	api.on(frail_foe(), "died", function(_, hit)
		was_sharp = hit.source:is("sharp")
	end)
	api.spawn("hero"):spawn("bolt")
	test.play(0.2)
	test.equal(was_sharp, true)
end)

api.case("a shot that kills and meets a wall in one tick is told killed", function()
	frail_foe()
	world.set_tile(api.at(80), "#")
	local bolt = api.spawn("hero"):spawn("bolt", { stats = { pierce = 0, speed = 6000 } })
	local journal = api.journal({ bolt = bolt }, HANDLERS)
	test.step(2)
	test.equal(journal, { "bolt killed", "bolt stop" })
end)

api.case("a body that is spent by its touch is told killed", function()
	api.spawn("hero").hp = 5
	local brute = world.spawn("brute", { at = api.at(15), stats = { pierce = 1 } })
	local journal = api.journal({ brute = brute }, HANDLERS)
	test.step(2)
	test.equal(journal, { "brute killed", "brute stop" })
end)

api.case("a zone that kills with its last timer is told killed", function()
	local foe = frail_foe()
	local pool = world.spawn("pool", { stats = { duration = 0.1 } })
	api.as(pool, function(self)
		self:after(0.1, "alarm")
	end)
	api.on(pool, "alarm", function()
		foe:hurt(10)
	end)
	local journal = api.journal({ pool = pool }, HANDLERS)
	test.play(0.2)
	test.equal(journal, { "pool killed", "pool stop" })
end)

api.case("a bomb that hurts and then removes itself is told killed", function()
	local foe, bomb = frail_foe(), api.spawn("pool", -200)
	local kills = api.calls(bomb, "killed")
	api.as(bomb, function(self)
		foe:hurt(10)
		self:remove()
	end)
	test.step()
	test.equal(#kills, 1)
end)

api.case("two who kill each other are both told killed", function()
	local hero, foe = api.spawn("hero"), frail_foe()
	local journal = api.journal({ hero = hero, foe = foe }, { "killed" })
	foe:hurt(100, { by = hero })
	hero:hurt(100, { by = foe })
	test.step()
	table.sort(journal)
	test.equal(journal, { "foe killed", "hero killed" })
end)

api.case("a status that kills its carrier is told killed, and so is its giver", function()
	local hero, foe = api.spawn("hero"), frail_foe()
	local poison = foe:attach("poison", { by = hero })
	local journal = api.journal({ hero = hero, poison = poison }, { "killed" })
	foe:hurt(10, { by = poison })
	test.step()
	test.equal(journal, { "poison killed", "hero killed" })
end)

api.case("a victim that removes itself in died has still been killed", function()
	local hero, foe = api.spawn("hero"), frail_foe()
	api.remove_in(foe, "died")
	local journal = api.journal({ hero = hero }, { "killed", "any_died" })
	foe:hurt(10, { by = hero })
	test.step()
	test.equal({ journal, world.tally("hero").kills }, { { "hero killed", "hero any_died" }, 1 })
end)

api.case("the dying take no more hits, so the first killer is credited", function()
	local hero, ally, foe = api.spawn("hero"), api.spawn("hero", -100), frail_foe()
	local journal = api.journal({ hero = hero, ally = ally }, { "dealt", "killed" })
	foe:hurt(10, { by = hero })
	foe:hurt(10, { by = ally })
	test.step()
	test.equal(journal, { "hero dealt", "hero killed" })
end)

api.case("one who is saved and killed again in a tick dies of the second hit", function()
	local hero, ally, foe = api.spawn("hero"), api.spawn("hero", -100), frail_foe()
	local journal = api.journal({ hero = hero, ally = ally }, { "killed" })
	foe:hurt(10, { by = hero })
	foe.hp = 5
	foe:hurt(10, { by = ally })
	test.step()
	test.equal(journal, { "ally killed" })
end)

api.case("setting health in died saves, and no one has killed", function()
	local hero, foe = api.spawn("hero"), frail_foe()
	api.on(foe:attach("charm"), "died", function()
		foe.hp = 3
	end)
	local journal = api.journal({ hero = hero }, { "killed", "any_died" })
	foe:hurt(10, { by = hero })
	test.step()
	test.equal({ foe.alive, foe.hp, journal, world.tally("hero").kills }, { true, 3, {}, 0 })
end)

api.case("healing in died saves", function()
	local foe = frail_foe()
	api.on(foe, "died", function(self)
		self:heal(3)
	end)
	foe:hurt(10)
	test.step()
	test.equal({ foe.alive, foe.hp }, { true, 3 })
end)

api.case("setting health in any_died saves, and is no kill in the tally", function()
	local hero, foe = api.spawn("hero"), frail_foe()
	api.on(world.match, "any_died", function(_, hit)
		hit.victim.hp = 3
	end)
	foe:hurt(10, { by = hero })
	test.step()
	test.equal({ foe.alive, foe.hp, world.tally("hero").kills }, { true, 3, 0 })
end)

api.case("returning false from died or killed refuses nothing", function()
	local hero, foe = api.spawn("hero"), frail_foe()
	api.refuse(foe, "died")
	api.refuse(hero, "killed")
	local journal = api.journal({ charm = foe:attach("charm"), gun = hero:attach("gun") }, { "died", "killed" })
	foe:hurt(10, { by = hero })
	test.step()
	test.equal({ foe.alive, journal }, { false, { "charm died", "gun killed" } })
end)

api.case("the tally is of the weapon, or of an enemy that needs none", function()
	frail_foe()
	api.spawn("hero"):attach("gun"):spawn("bolt")
	api.spawn("brute", -15)
	test.play(0.2)
	test.equal(world.tally("gun"), { damage = 5, kills = 1 })
	test.equal(world.tally("brute"), { damage = 10, kills = 0 })
end)

api.case("one that removes its killer in died can still save itself", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	local poison = hero:attach("poison", { by = foe })
	local deaths = api.calls(world.match, "any_died")
	api.on(hero, "died", function(self)
		poison:remove()
		foe:remove()
		self:heal(50)
	end)
	hero:hurt(100, { by = poison })
	test.step()
	test.equal({ hero.hp, #deaths, foe.id, world.tally("poison").kills }, { 50, 0, nil, 0 })
end)

api.case("a long chain of blasts that remove themselves is told to each, with its source", function()
	local foes, told = {}, 0
	for at = 1, 100 do
		foes[at] = api.spawn("minion", -450 + at * 9, at % 2 * 100)
	end
	api.on("pool", "killed", function(self, hit)
		told += if hit.source.id == "api:pool" and hit.source == self then 1 else 0
	end)
	api.on(world.match, "any_died", function(_, hit)
		local following = foes[table.find(foes, hit.victim) + 1]
		if following then
			local blast = world.spawn("pool")
			following:hurt(100, { by = blast })
			blast:remove()
			assert(not blast.alive)
		end
	end)
	foes[1]:hurt(100)
	test.play(1)
	test.equal({ told, world.count("minion"), #world.find({ layer = "shot", id = "pool" }) }, { 99, 0, 0 })
end)

api.case("a spent shot is told of the kills that its killed handler makes", function()
	local foes, told = { api.spawn("foe", 50), api.spawn("foe", 200), api.spawn("foe", 300) }, 0
	api.on("bolt", "killed", function(self)
		told += 1
		if foes[told + 1] then
			foes[told + 1]:hurt(100, { by = self })
		end
	end)
	api.spawn("hero"):spawn("bolt", { stats = { damage = 100 } })
	test.play(0.5)
	test.equal(told, 3)
end)
