local support = require("./support.test")

local hero = support.hero
local quiet = support.quiet

local function write()
	world.match:send("write")
	return world.saved("long_records")
end

test.case("a write adds only what is new, to the records as they then are", quiet(), function()
	world.add_metric("gold", 30)
	test.equal(write().total.gold, 30)
	world.save("long_records", { best = { gold = 900 }, total = { gold = 1000, other = 4 } })
	world.add_metric("gold", 5)
	write()
	local records = write()
	test.equal({ records.total.gold, records.best.gold, records.total.other }, { 1005, 900, 4 })
end)

test.case("the run is credited with its own unlocks, and not with those earned elsewhere", quiet(), function()
	world.save("long_records", { best = { kills = 1e9 }, total = { kills = 1e9 } })
	write()
	test.equal(world.match:get("unlocked"), {})
	world.set_metric("runs", 1)
	write()
	write()
	test.equal(#world.match:get("unlocked"), 1)
end)

test.case("gold is worth the greed of whoever takes it", quiet({ seats = { {}, {} } }), function()
	local other = world.spawn("hunter", { at = hero().pos + vec(400, 0), stats = { greed = 10 } })
	world.seats[2].entity = other
	world.spawn("coin", { at = other.pos })
	test.play(0.5)
	test.equal(world.metric("gold"), content.get("coin").params.gold * 10)
end)

test.case("cards go to the hero's seat, and only its screen shows them", quiet({ seats = { {}, {} } }), function()
	local second = world.seats[2]
	local body = hero()
	second.entity = body
	world.signal("xp", { to = body, amount = world.match:get("need") })
	test.equal({ #world.seats[1].offers, #second.offers }, { 0, 1 })
	assert(table.find(test.draw(second), "Level up!") and not support.sees("Level up!"), "the wrong screen has them")
end)

local function kept(metric)
	local records = world.saved("long_records")
	return records and records.total[metric]
end

test.case("gold and kills are in the save in the tick that earns them", quiet(), function()
	world.spawn("coin", { at = hero().pos })
	support.raise("ghoul", vec(900, 0)).hp = 0
	test.step()
	test.equal({ kept("gold"), kept("kills") }, { content.get("coin").params.gold, 1 })
end)

test.case("so is the gold of a chest that opens while the match stands still", quiet(), function()
	support.level_up()
	world.signal("chest")
	test.answer(1)
	assert(world.seats[1].pending.kind == "chest" and world.metric("gold") > 0)
	test.equal({ kept("gold"), kept("chests") }, { world.metric("gold"), 1 })
end)

test.case("and a minute that has been lived through", quiet(), function()
	test.play(60)
	test.equal(world.saved("long_records").best.minutes, 1)
end)
