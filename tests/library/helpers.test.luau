-- The modules that other scripts require: lists, vectors, numbers, foes and offers.

local foes = require("@scripts/foes")
local lists = require("@scripts/lists")
local numbers = require("@scripts/numbers")
local offers = require("@scripts/offers")
local support = require("./support.test")
local vectors = require("@scripts/vectors")

test.case("lists: draws follow their weights, and one below 0 counts as 0", function()
	local counts = { 0, 0, 0, 0 }
	for _ = 1, 4000 do
		counts[lists.weighted({ -3, 1, 0, 3 }, random)] += 1
	end
	test.equal({ counts[1], counts[3] }, { 0, 0 })
	test.near(counts[2], 1000, 100)
	test.equal({ lists.weighted({}, random), lists.weighted({ 0, -1 }, random) }, {})
	test.equal(lists.draw({ 0, 7 }, random, math.abs), 7)
end)

test.case("lists: every order of a shuffle is as likely", function()
	local counts = {}
	for _ = 1, 3000 do
		local order = table.concat(lists.shuffle({ 1, 2, 3 }, random))
		counts[order] = (counts[order] or 0) + 1
	end
	test.equal(lists.keys(counts), { "123", "132", "213", "231", "312", "321" })
	for _, count in counts do
		test.near(count, 500, 70)
	end
end)

test.case("lists: the best is the first of equals, and nil is passed over", function()
	test.equal(lists.best({ "x", "-2", "-1", "-1.0" }, tonumber), "-1")
	test.equal(lists.best({ "x" }, tonumber), nil)
end)

test.case("vectors: turns go clockwise, and zero has no direction", function()
	test.near(vectors.turn(vec(2, 0), math.pi / 2), vec(0, 2))
	test.near(vectors.angle(vectors.heading(1)), 1)
	test.equal({ vectors.unit(vector.zero), vectors.distance(vec(1, 1), vec(4, 5)) }, { vector.zero, 5 })
	test.equal(vectors.inside(vec(-50, 2500), 10), vec(10, 1990))
end)

test.case("numbers: rounding error is forgiven, and a real shortfall is not", function()
	local sum = 0
	for _ = 1, 10 do
		sum += 0.1
	end
	test.equal({ sum < 1, numbers.reaches(sum, 1), numbers.whole(sum) }, { true, true, 1 })
	test.equal({ numbers.reaches(0.999999, 1), numbers.reaches(1e12 - 1, 1e12) }, { false, false })
	test.equal({ numbers.whole(0.999999), numbers.whole(0) }, { 0, 0 })
end)

test.case("foes: any finds one within range if there is one, and never one beyond", function()
	local hero = support.hero()
	for _ = 1, 200 do
		local distance = random.number(300)
		local at = random.direction() * distance
		local foe = support.foe(at.x, at.y)
		test.equal(foes.any(hero, 200), if distance <= 210 then foe else nil)
		foe:remove()
	end
end)

test.case("offers: the oldest of a kind is found behind others", {
	defs = 'Prop(id: "host", script: "@library/probes/host.luau")',
}, function()
	local host, seat = world.spawn("scene:host"), world.seats[1]
	for _, kind in { "shop", "level", "level" } do
		host:send("propose", kind)
	end
	test.equal(offers.find(seat, "chest", "level").number, seat.offers[2].number)
	test.equal(offers.find(seat, "chest"), nil)
end)
