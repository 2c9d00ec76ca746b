-- Touches, pickups and walls, with the fields of an entity that govern them.

local api = require("./support.test")

local function shot(fields: string): string
	return `Shot(id: "shot", like: "api:bolt", {fields})`
end

local function healths(bodies: { Entity }): { number }
	local list = {}
	for at, body in bodies do
		list[at] = body.hp
	end
	return list
end

api.case("a fast shot touches the nearest first, until its pierce is used", function()
	local far, middle, near = api.spawn("foe", 150), api.spawn("foe", 100), api.spawn("foe", 50)
	local bolt = api.spawn("hero"):spawn("bolt", { stats = { speed = 12000, pierce = 2 } })
	local touches = api.calls(bolt, "touch")
	test.step()
	test.equal({ touches, far.hp, bolt.alive }, { { { near }, { middle } }, 100, false })
end)

api.case("a shot that is not swept touches only where it lands", shot("swept: false, speed: 6000"), function()
	local bodies = { api.spawn("foe", 50), api.spawn("foe", 100) }
	api.spawn("hero"):spawn("scene:shot")
	test.step()
	test.equal(healths(bodies), { 100, 90 })
end)

api.case("a body that dashes touches all along its path", function()
	local hero, brute = api.spawn("hero"), api.spawn("brute", -60)
	brute:dash(vec(120, 0), 1 / 60)
	test.step(2)
	test.equal(hero.hp, 90)
end)

api.case("a touch hurts, applies statuses from the owner, and shoves", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	hero:spawn("venom")
	test.play(0.2)
	test.equal({ foe.hp, foe:attachment("poison").giver }, { 90, hero })
	test.near(foe.pos, api.at(80), 0.01)
end)

api.case("a shot that removes itself in dealt still applies its status from its owner", function()
	local hero, foe = api.spawn("hero"), api.spawn("foe", 50)
	api.remove_in(hero:spawn("venom"), "dealt")
	test.play(0.2)
	test.equal(foe:attachment("poison").giver, hero)
end)

api.case(
	"a touch with no damage applies its grant, with the level and the duration",
	shot([[damage: 0, applies: {"poison": (id: "api:poison", level: 2, duration: 3)}]]),
	function()
		local foe = api.spawn("foe", 50)
		api.spawn("hero"):spawn("scene:shot")
		local poison = test.wait(function()
			return foe:attachment("poison")
		end, 1)
		test.equal(poison.level, 2)
		test.near(poison.remaining, 3)
	end
)

api.case("returning false from touch undoes its damage, status, knockback and pierce", function()
	local foe = api.spawn("foe", 50)
	local venom = api.spawn("hero"):spawn("venom")
	api.refuse(venom, "touch")
	test.play(0.2)
	test.equal({ foe.hp, foe:attachments(), foe.pos, venom.alive }, { 100, {}, api.at(50), true })
end)

api.case("a touch that was undone does not count towards rehit", function()
	local foe = api.spawn("foe", 25)
	local pool = api.spawn("hero"):spawn("pool")
	api.on(pool, "touch", function()
		return world.tick >= 5
	end)
	test.step(10)
	test.equal(foe.hp, 90)
end)

api.case("stats that touch and dealt set count for that very touch", function()
	local foe = api.spawn("foe", 50)
	local bolt = api.spawn("hero"):spawn("bolt")
	api.on(bolt, "touch", function(self)
		self.damage = 25
	end)
	api.on(bolt, "dealt", function(self)
		self.pierce += 1
	end)
	test.play(0.2)
	test.equal({ foe.hp, bolt.alive }, { 75, true })
end)

api.case("a shot passes through one who is already out of health", function()
	local hero, frail, next_in_line = api.spawn("hero"), api.spawn("foe", 50), api.spawn("foe", 150)
	frail.hp = 5
	hero:spawn("bolt")
	hero:spawn("bolt")
	test.play(0.5)
	test.equal(next_in_line.hp, 90)
end)

api.case("a shot that changes team in touch spares its new allies in that tick", function()
	local first, second = api.spawn("foe", 50), api.spawn("foe", 100)
	local bolt = api.spawn("hero"):spawn("bolt", { stats = { speed = 12000, pierce = 0 } })
	api.on(bolt, "touch", function(self, other)
		if other == first then
			self.team = "foes"
		end
	end)
	test.step()
	test.equal(second.hp, 100)
end)

api.case("a zone touches each victim again after its rehit", function()
	local foe = api.spawn("foe", 25)
	api.spawn("hero"):spawn("pool", { stats = { rehit = 0.25 } })
	test.play(0.6)
	test.equal(foe.hp, 70)
end)

api.case("bodies that touch foes touch each other, and recoil shoves the toucher", function()
	local brute = world.spawn("brute", { at = api.at(15), stats = { recoil = 30 } })
	local rival = world.spawn("brute", { at = api.MIDDLE, team = "rivals" })
	local touches = api.calls(rival, "touch")
	test.step(2)
	test.equal({ brute.hp, rival.hp, touches }, { 90, 90, { { brute } } })
	test.near(brute.pos, api.at(45), 0.01)
end)

api.case("continuous damage is for a second of contact", [[Enemy(id: "leech", damage: 60, solid: false)]], function()
	local hero = api.spawn("hero")
	world.spawn("scene:leech", { at = api.at(5), team = "foes" })
	test.play(0.5)
	test.near(hero.hp, 70, 0.01)
end)

for side, expected in
	{
		Nobody = { 100, 100, 100 },
		Foes = { 100, 90, 100 },
		Allies = { 90, 100, 100 },
		Anyone = { 90, 90, 90 },
	}
do
	for _, kind in { "Zone", "Enemy" } do
		local defs =
			`{kind}(id: "it", touches: {side}, damage: 10, radius: 60, rehit: 1, continuous: false, solid: false)`
		api.case(`the kind {kind} with touches: {side} touches just those`, defs, function()
			local bodies = { api.spawn("hero", -30), api.spawn("foe", 0, 30), api.spawn("minion", 30) }
			world.spawn("scene:it", { at = api.MIDDLE, team = "heroes" })
			test.step()
			test.equal(healths(bodies), expected)
		end)
	end
end

api.case("only picks victims by tag", shot([[only: "wicked"]]), function()
	local bodies = { world.spawn("minion", { at = api.at(50), team = "foes" }), api.spawn("foe", 100) }
	api.spawn("hero"):spawn("scene:shot")
	test.play(0.3)
	test.equal(healths(bodies), { 100, 90 })
end)

api.case("a pickup is drawn from within a magnet, and reached once", function()
	local hero = api.spawn("hero")
	local near = world.spawn("coin", { at = api.at(80), stats = { speed = 600 } })
	local far = world.spawn("coin", { at = api.at(200), stats = { speed = 600 } })
	local touches = api.calls("coin", "touch")
	test.step(3)
	test.equal(near.pos, api.at(80))
	hero.magnet = 100
	test.play(0.3)
	test.equal({ touches, near.alive, far.pos }, { { { hero } }, false, api.at(200) })
end)

api.case("a pickup that refuses one collector is left for the next, and goes to only one", function()
	local bodies = { api.spawn("hero", -15), api.spawn("hero", 15), api.spawn("hero", 0, 15) }
	for _, body in bodies do
		body.magnet = 1
	end
	local coin = api.spawn("coin")
	api.on(coin, "touch", function(_, other)
		return other ~= bodies[1]
	end)
	local touches = api.calls(coin, "touch")
	test.step()
	test.equal({ touches, coin.alive }, { { { bodies[1] }, { bodies[2] } }, false })
end)

api.case("a collector that a pickup removes collects no more", function()
	local hero = api.spawn("hero")
	hero.magnet = 1
	api.spawn("coin")
	api.spawn("coin")
	api.on("coin", "touch", function(_, other)
		other:remove()
	end)
	test.step()
	test.equal(world.count("coin"), 1)
end)

api.case("only picks collectors by tag", [[Pickup(id: "medal", only: "brave")]], function()
	local foe, medal = api.spawn("foe"), api.spawn("scene:medal")
	foe.magnet = 1
	test.step()
	test.equal(medal.alive, true)
	api.spawn("hero").magnet = 1
	test.step()
	test.equal(medal.alive, false)
end)

api.case(
	"a pickup applies its grants to the collector",
	[[Pickup(id: "vial", applies: {"poison": (id: "api:poison")})]],
	function()
		local hero = api.spawn("hero")
		hero.magnet = 1
		api.spawn("scene:vial")
		test.step()
		test.equal(#hero:attachments("poison"), 1)
	end
)

-- Each gives what is true of a shot 0.2 seconds after it was fired at a barrier that is 60 to its right.
local BARRIERS = {
	Ignore = function(bolt, start, normals)
		return bolt.pos.x > start.x + 100 and #normals == 0
	end,
	Stop = function(bolt, start, normals)
		return math.abs(bolt.pos.x - start.x - 56) < 1 and normals[1][1] == vec(-1, 0)
	end,
	Bounce = function(bolt, start, normals)
		return bolt.facing == vec(-1, 0) and bolt.pos.x < start.x + 10 and #normals == 1
	end,
	Remove = function(bolt, _, normals)
		return not bolt.alive and #normals == 1 and normals[1][1] == vec(-1, 0)
	end,
}

for barrier, holds in BARRIERS do
	for field, start in { walls = api.MIDDLE, edge = vec(940, 500) } do
		api.case(`a shot with {field}: {barrier} does so, and hit_wall hears`, shot(`{field}: {barrier}`), function()
			world.set_tile(api.at(80), "#")
			local bolt = world.spawn("scene:shot", { at = start })
			local normals = api.calls(bolt, "hit_wall")
			test.play(0.2)
			assert(holds(bolt, start, normals), `it is at {bolt.pos}, after {#normals} calls of hit_wall`)
		end)
	end
end

api.case("a shot wraps at the edge that its margin gives", shot("edge: Wrap, margin: 20"), function()
	local bolt = api.spawn("scene:shot", 445)
	test.play(0.2)
	test.near(bolt.pos, vec(25, 500), 0.01)
end)

api.case("returning false from hit_wall keeps a shot, which can turn away", function()
	world.set_tile(api.at(80), "#")
	local bolt = api.spawn("bolt")
	api.on(bolt, "hit_wall", function(self, normal)
		self.facing = normal
		return false
	end)
	test.play(0.3)
	assert(bolt.alive and bolt.pos.x < api.MIDDLE.x)
end)

api.case("a wall shields those behind it from a fast shot", function()
	world.set_tile(api.at(80), "#")
	local foe = api.spawn("foe", 130)
	api.spawn("hero"):spawn("bolt", { stats = { speed = 12000 } })
	test.step(2)
	test.equal(foe.hp, 100)
end)

api.case("a spent shot meets no wall, thinks no more, and is found by no query", function()
	api.spawn("foe", 50).hp = 5
	world.set_tile(api.at(80), "#")
	local bolt = api.spawn("hero"):spawn("bolt", { stats = { speed = 6000 } })
	local journal = api.journal({ bolt = bolt }, { "hit_wall", "think", "stop" })
	local found
	api.on(world.match, "any_died", function()
		found = world.find({ layer = "shot" })
	end)
	test.step()
	test.equal({ journal, found }, { { "bolt stop" }, {} })
end)

api.case("a body that changes team is touched and found as one of its new team", function()
	local hero, brute = api.spawn("hero"), api.spawn("brute", 15)
	hero.team = "foes"
	test.step()
	test.equal({ hero.hp, world.find({ of = brute, side = "foes" }) }, { 100, {} })
	hero.team = "rebels"
	test.step()
	test.equal({ hero.hp, world.find({ of = brute, side = "foes" }) }, { 90, { hero } })
end)
