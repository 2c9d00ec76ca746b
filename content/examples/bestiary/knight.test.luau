local function duel(facing)
	local hero = world.spawn("night:hero", { at = vec(500, 500) })
	hero:attachment("night:magic_knife").pierce = 1
	local knight = world.spawn("knight", { at = vec(650, 500), facing = facing })
	test.play(0.9)
	return { hero.hp, knight.hp }
end

test.case("a knife in the knight's shield comes back", function()
	test.equal(duel(vec(-1, 0)), { 85, 20 })
end)

test.case("a knife in the knight's back hurts", function()
	test.equal(duel(vec(1, 0)), { 100, 5 })
end)
