local support = require("./support.test")

local function shield(params, fields)
	return {
		defs = `Status(id: "shield", script: "@scripts/statuses/shield.luau", params: ({params}), {fields or ""})`,
	}
end

test.case("it takes hits until it is spent", shield('absorbs: 20, effect: Id("library:flash")'), function()
	local foe = support.foe()
	local worn = foe:attach("scene:shield")
	test.equal({ foe:hurt(15), worn.alive }, { 0, true })
	test.equal({ foe:hurt(15), worn.alive }, { 10, false })
	test.step()
	test.equal(test.shown("flash"), 2)
end)

for stacking, holds in { Separate = 21, Refresh = 20, Level = 40, Time = 20 } do
	test.case(
		`a worn one is given again under {stacking}`,
		shield("absorbs: 20, more: 20", `stacking: {stacking}`),
		function()
			local foe = support.foe()
			foe:attach("scene:shield")
			foe:hurt(19)
			foe:attach("scene:shield")
			test.equal(foe:hurt(100), 100 - holds)
			test.equal(foe:attachments(), {})
		end
	)
end

test.case("without `more`, its level changes nothing", shield("absorbs: 20"), function()
	local foe = support.foe()
	foe:attach("scene:shield", { level = 3 })
	test.equal(foe:hurt(50), 30)
end)

test.case("a level that is set keeps its wear", shield("absorbs: 20, more: 20"), function()
	local foe = support.foe()
	local worn = foe:attach("scene:shield", { level = 3 })
	foe:hurt(30)
	worn.level = 2
	test.equal(foe:hurt(25), 15)

	worn = foe:attach("scene:shield", { level = 3 })
	foe:hurt(30)
	worn.level = 1
	test.equal(foe:hurt(25), 25)
end)

test.case("armour multiplies what gets through", shield("absorbs: 20"), function()
	for _, taken in { 0.5, 3 } do
		local foe = support.foe(0, 0, { damage_taken = taken })
		foe:attach("scene:shield")
		test.equal(foe:hurt(30), 10 * taken)
	end
end)

test.case("hits that could do no harm leave it as it was", shield("absorbs: 20"), function()
	local foe = support.foe(0, 0, { damage_taken = 0 })
	foe:attach("scene:shield")
	foe:hurt(100)
	foe.damage_taken = 1
	foe:hurt(-50)
	foe:hurt(0)
	test.equal(foe:hurt(25), 5)
end)

test.case("one of no strength goes at the first hit", shield("absorbs: 0"), function()
	local foe = support.foe()
	local worn = foe:attach("scene:shield")
	test.equal({ foe:hurt(5), worn.alive }, { 5, false })
end)

test.case("small hits that add up to it spend it exactly", shield("absorbs: 3"), function()
	for _, parts in { 10, 30, 70, 300 } do
		local foe = support.foe()
		local worn = foe:attach("scene:shield")
		for _ = 1, parts do
			assert(worn.alive)
			test.equal(foe:hurt(3 / parts), 0)
		end
		assert(not worn.alive)
	end
end)

test.case("what gets through kills whenever it does on paper", shield("absorbs: 987.6"), function()
	for tenths = 1, 200 do
		local foe = support.foe(0, 0, { hp = tenths / 10 })
		foe:attach("scene:shield")
		foe:hurt(0.7)
		foe:hurt((9869 + tenths) / 10)
		assert(not foe.alive, `{foe.hp} of {tenths / 10} is left`)
	end
end)

test.case("one from an older release keeps what it had left", shield("absorbs: 20"), function()
	local foe = support.foe()
	foe:attach("scene:shield").state.left = 4
	test.equal(foe:hurt(10), 6)
end)

for _, stacking in { "Separate", "Refresh", "Level", "Time" } do
	test.case(
		`random hits and gifts add up as on paper under {stacking}`,
		shield("absorbs: 12.3, more: 12.3", `stacking: {stacking}`),
		function()
			local foe = support.foe(0, 0, { hp = 1e6 })
			-- In whole tenths, which are exact.
			local left, level = 0, 0
			for _ = 1, 1000 do
				if random.chance(0.25) then
					local given = random.integer(1, 3)
					foe:attach("scene:shield", { level = given })
					level = if stacking == "Level" then math.min(level + given, 99) else math.max(level, given)
					left = if stacking == "Separate" then left + 123 * given else 123 * level
				else
					local hit = if left > 0 and random.chance(0.1) then left else random.integer(1, 150)
					test.near(foe:hurt(hit / 10), math.max(hit - left, 0) / 10, 1e-9)
					left = math.max(left - hit, 0)
					level = if left > 0 then level else 0
				end
				test.equal(foe:attachment("scene:shield") ~= nil, left > 0)
			end
		end
	)
end
