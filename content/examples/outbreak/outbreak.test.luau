test.case(
	"a dead survivor's seat takes a ghoul, and the last human wins",
	{ mode = "outbreak", options = { survivors = 3 }, set = { "outbreak:outbreak.behaviours.perks.params.bots=0" } },
	function()
		local seats = world.seats
		test.input({}, seats[4])
		seats[1].entity.hp = 0
		test.play(3.1)
		local ghoul = seats[1].entity
		test.equal({ ghoul.id, ghoul.team }, { "outbreak:ghoul", "killer" })

		local victim = seats[2].entity
		test.input({}, seats[2])
		ghoul.pos, victim.hp = victim.pos + vec(1, 0), 5
		test.input({ aim = victim.pos, hold = { "arena:attack" } })
		test.play(1)
		test.equal({ world.outcome, world.metric("last_human") }, { "survivors", 3 })
	end
)

test.case("bots that die come back and hunt", { mode = "outbreak", bot = true }, function()
	for seat = 1, 3 do
		world.seats[seat].entity.hp = 0
	end
	test.wait(function()
		return world.tally("claw").damage > 0
	end, 240)
end)
