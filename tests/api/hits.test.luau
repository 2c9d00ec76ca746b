-- A hit, from `before_deal` to `any_damaged`, and the fields of `Hit`.

local api = require("./support.test")

local HANDLERS = { "before_deal", "before_damage", "damaged", "dealt" }
local REFUSERS = { before_deal = "hero", before_damage = "foe", any_before_damage = "hero" }

api.case("a hit is told to the shot, the attacker, the victim and all that they carry, in order", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	local gun = hero:attach("gun")
	local things = { hero = hero, gun = gun, bolt = gun:spawn("bolt"), foe = foe, charm = foe:attach("charm") }
	local journal = api.journal(things, HANDLERS)
	for _, handler in { "any_before_damage", "any_damaged" } do
		api.on(world.match, handler, function()
			table.insert(journal, handler)
		end)
	end
	test.play(0.2)
	test.equal(journal, {
		"bolt before_deal",
		"hero before_deal",
		"gun before_deal",
		"foe before_damage",
		"charm before_damage",
		"any_before_damage",
		"foe damaged",
		"charm damaged",
		"bolt dealt",
		"hero dealt",
		"gun dealt",
		"any_damaged",
	})
end)

api.case("a shot's hit names its victim, source, attacker, weapon and direction", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 0, 50)
	local gun = hero:attach("gun")
	local bolt = gun:spawn("bolt", { facing = vec(0, 1) })
	local calls = api.calls(foe, "damaged")
	test.play(0.2)
	local hit = calls[1][1]
	test.equal({ hit.amount, hit.victim, hit.source, hit.attacker, hit.weapon }, { 10, foe, bolt, hero, gun })
	test.near(hit.direction, vec(0, 1))
end)

api.case("a glancing shot's hit has the way that it was travelling", function()
	local foe = api.spawn("foe", 50, 12)
	api.spawn("hero"):spawn("bolt")
	local calls = api.calls(foe, "damaged")
	test.play(0.2)
	test.near(calls[1][1].direction, vec(1, 0))
end)

api.case("hurt is by self unless told, and returns the health taken", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	local gun = hero:attach("gun")
	local calls = api.calls(foe, "damaged")
	api.as(gun, function()
		test.equal(foe:hurt(30), 30)
		test.equal(foe:hurt(500, { by = hero, direction = vec(0, 1) }), 70)
	end)
	local first, second = calls[1][1], calls[2][1]
	test.equal({ first.source, first.attacker, first.weapon }, { gun, hero, gun })
	test.equal({ second.source, second.attacker, second.direction, second.weapon }, { hero, hero, vec(0, 1) })
end)

api.case("each before handler changes the amount, and damage_taken then multiplies it", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	foe.damage_taken = 0.5
	for handler, who in REFUSERS do
		api.on(who, handler, function(_, hit)
			hit.amount += 10
		end)
	end
	local calls = api.calls(hero, "dealt")
	test.equal(foe:hurt(10, { by = hero }), 20)
	test.equal({ calls[1][1].amount, foe.hp }, { 20, 80 })
end)

for handler, who in REFUSERS do
	api.case(`a hit that {handler} refuses takes no health and is told to no one`, function()
		local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
		api.refuse(who, handler)
		local journal = api.journal({ hero = hero, foe = foe }, { "damaged", "dealt", "any_damaged" })
		test.equal(foe:hurt(10, { by = hero }), 0)
		test.equal({ foe.hp, journal, world.tally("hero").damage }, { 100, {}, 0 })
	end)

	api.case(`a hit that {handler} refuses applies no status and no knockback`, function()
		local foe = api.spawn("foe", 50)
		api.spawn("hero"):spawn("venom")
		api.refuse(who, handler)
		test.play(0.2)
		test.equal({ foe:attachments(), foe.pos }, { {}, api.at(50) })
	end)
end

api.case("a refused hit gives the toucher no recoil", function()
	local hero, brute = api.spawn("hero"), api.spawn("brute", 15)
	brute.recoil = 30
	api.refuse(hero, "before_damage")
	test.step(3)
	test.equal(brute.pos, api.at(15))
end)

api.case("a hit whose victim is removed in a before handler does not land", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	api.remove_in(foe, "before_damage")
	local dealt = api.calls(hero, "dealt")
	test.equal(foe:hurt(10, { by = hero }), 0)
	test.equal(dealt, {})
end)

api.case("a hit whose victim is removed in damaged is still told to the attacker and to all", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	api.remove_in(foe, "damaged")
	local journal = api.journal({ hero = hero }, { "dealt", "any_damaged" })
	foe:hurt(10, { by = hero })
	test.equal(journal, { "hero dealt", "hero any_damaged" })
end)

api.case("a shield that removes itself does not hide the hit from what is carried after it", function()
	local foe = api.spawn("foe")
	api.remove_in(foe:attach("charm"), "before_damage")
	local journal = api.journal({ second = foe:attach("charm") }, { "before_damage", "damaged" })
	foe:hurt(10)
	test.equal(journal, { "second before_damage", "second damaged" })
end)

api.case("what is attached in before_damage is told that the hit landed", function()
	local foe = api.spawn("foe")
	api.on(foe, "before_damage", function(self)
		self:attach("charm")
	end)
	local calls = api.calls("charm", "damaged")
	foe:hurt(10)
	test.equal(#calls, 1)
end)

api.case("a shot whose owner has gone still hits, and is told so", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	local journal = api.journal({ bolt = hero:spawn("bolt") }, HANDLERS)
	hero:remove()
	test.play(0.2)
	test.equal({ journal, foe.hp }, { { "bolt before_deal", "bolt dealt" }, 90 })
end)

api.case("a shot with no owner is told of its hit once", function()
	api.spawn("foe", 50)
	local bolt = world.spawn("bolt", { at = api.MIDDLE, team = "heroes" })
	local journal = api.journal({ bolt = bolt }, HANDLERS)
	test.play(0.2)
	test.equal(journal, { "bolt before_deal", "bolt dealt" })
end)

api.case("a status hurts on behalf of its giver, and both are told", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	local poison = foe:attach("poison", { by = hero })
	local journal = api.journal({ hero = hero, poison = poison, foe = foe }, { "dealt" })
	foe:hurt(10, { by = poison })
	test.equal(journal, { "poison dealt", "hero dealt" })
end)

api.case("a shot that is given another owner is credited to that one", function()
	local hero, ally, foe = api.spawn("hero"), api.spawn("hero", -100), api.spawn("foe", 50)
	hero:spawn("bolt").owner = ally
	local calls = api.calls(foe, "damaged")
	test.play(0.2)
	test.equal(calls[1][1].attacker, ally)
end)

api.case("a body is credited with its own hits, though it has an owner", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	local minion = hero:spawn("minion", { at = api.at(-50) })
	local calls = api.calls(foe, "damaged")
	foe:hurt(10, { by = minion })
	test.equal({ minion.owner, calls[1][1].source, calls[1][1].attacker }, { hero, minion, minion })
end)

api.case("a hit dealt inside another leaves the outer one as it was", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	api.on(foe, "before_damage", function(_, hit)
		hit.attacker:hurt(3)
	end)
	foe:hurt(10, { by = hero })
	test.equal({ hero.hp, foe.hp }, { 97, 90 })
end)

api.case("an entity with no health can't be hurt, and a negative hit does not heal", function()
	local hero = api.spawn("hero")
	hero.hp = 50
	pcall(hero.hurt, hero, -10)
	pcall(hero.heal, hero, -10)
	local rock = api.spawn("rock", 100)
	test.equal({ hero.hp, rock:hurt(10), rock.alive }, { 50, 0, true })
end)

api.case("heal returns the health given", function()
	local hero = api.spawn("hero")
	hero.hp = 70
	test.equal({ hero:heal(20), hero:heal(20), hero.hp }, { 20, 10, 100 })
end)

api.case("a refused hit was still a touch, which uses up pierce", function()
	local foe = api.spawn("foe", 50)
	local bolt = api.spawn("hero"):spawn("bolt")
	api.refuse(foe, "before_damage")
	test.play(0.2)
	test.equal({ foe.hp, bolt.alive }, { 100, false })
end)

api.case("a victim can refuse a shot and send it back", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 80)
	hero:spawn("bolt")
	api.on(foe, "before_damage", function(self, hit)
		local shot = hit.source
		shot.owner, shot.team, shot.facing = self, self.team, -shot.facing
		shot.pierce += 1
		return false
	end)
	local dealt = api.calls(foe, "dealt")
	test.play(0.3)
	test.equal({ hero.hp, foe.hp, #dealt, world.count("bolt") }, { 90, 100, 1, 0 })
end)

api.case("try_hurt tells a refused hit from one that took nothing", function()
	local immune, parrying = api.spawn("foe"), api.spawn("foe", 50)
	immune.damage_taken = 0
	api.refuse(parrying, "before_damage")
	test.equal({ taken = immune:try_hurt(5), refused = parrying:try_hurt(5) }, { taken = 0 })
	test.equal(api.spawn("hero", 100):try_hurt(5), 5)
end)
