local support = require("./support.test")

local GRUB = 'Prop(id: "grub", tags: ["brood"]),'

local function waves(fields, group, id)
	return `Waves(id: "{id or "waves"}", margin: 30, {fields}, groups: \{"all": (tag: "brood", {group})}),`
end

local ONE_EACH = "first: 1, period: 1, count: 1, more: 0"

test.case("they come from outside the edges", {
	defs = GRUB .. waves("every: 1, waves: 1", "first: 1, period: 1, count: 40, more: 0"),
}, function()
	world.match:attach("scene:waves")
	test.equal(world.count("scene:grub"), 40)
	for _, grub in world.find({ id = "scene:grub" }) do
		local out = vector.abs(grub.pos - support.MIDDLE)
		test.near(math.max(out.x, out.y), 1030)
	end
end)

test.case("a count that is whole on paper is whole", {
	defs = GRUB .. waves("every: 1, waves: 10", "first: 1, period: 1, count: 0.1, more: 0.3"),
}, function()
	world.match:attach("scene:waves")
	test.play(3)
	test.equal(world.count("scene:grub"), 1)
end)

test.case("only entities are drawn from a tag, and a tag that none has brings nothing", {
	defs = 'Status(id: "broody", tags: ["brood"]),' .. waves("every: 1, waves: 3", ONE_EACH),
}, function()
	world.match:attach("scene:waves")
	test.play(5)
	test.equal({ world.metric("wave"), world.find() }, { 3, {} })
end)

test.case("they stop with their carrier", { defs = GRUB .. waves("every: 1, waves: 9", ONE_EACH) }, function()
	local nest = support.foe()
	nest:attach("scene:waves")
	test.play(2.5)
	nest.hp = 0
	test.play(5)
	test.equal(world.count("scene:grub"), 3)
end)

test.case("those from an older release go on", { defs = GRUB .. waves("every: 1, waves: 3", ONE_EACH) }, function()
	local heard = support.listen()
	table.clear(world.match:attach("scene:waves").state)
	test.play(5)
	test.equal(heard("wave"), { 0, 60, 120 })
end)

for seed = 1, 20 do
	local dice = support.dice(seed * 104729)
	local thousandths, last = dice.integer(1, dice.pick({ 16, 100, 300 })), dice.integer(1, 60)
	local first, period = dice.integer(1, 5), dice.integer(1, 4)
	local tenths, more = dice.integer(0, 30), dice.integer(-3, 9)
	local group = `first: {first}, period: {period}, count: {tenths / 10}, more: {more / 10}`

	test.case(`random waves keep their times and their counts, seed {seed}`, {
		defs = GRUB .. waves(`every: {thousandths / 1000}, waves: {last}`, group),
	}, function()
		local heard = support.listen()
		test.step(seed)
		world.match:attach("scene:waves")
		test.play(last * thousandths / 1000 + 1)
		local ticks, total = heard("wave"), 0
		test.equal(#ticks, last)
		for wave, tick in ticks do
			test.near(tick - seed, (wave - 1) * thousandths * 60 / 1000, 0.501)
		end
		for times = 0, (last - first) // period do
			total += math.max((tenths + more * times) // 10, 0)
		end
		test.equal(world.count("scene:grub"), total)
	end)
end
