-- Hundreds of whole matches: `gloaming test tests/balance/long_night`.

local SHARE_RUNS = 120

for _, hero in { "hunter", "sister", "dhampir", "witch", "warden", "lamplighter" } do
	local character = `night:{hero}`
	test.case(`a good bot wins 30 to 70% as {hero}`, { mode = "night:long", character = character }, function()
		local wins = test.balance({ win = { 0.3, 0.7 } }, 60).win
		print(string.format("%s wins %.3f, from %.3f to %.3f", hero, wins.mean, wins.low, wins.high))
	end)

	test.case(
		`an idle {hero} dies within 3 minutes`,
		{ mode = "night:long", character = character, bot_level = "idle" },
		function()
			test.balance({ loss = { 1, 1 } }, 20, 180)
		end
	)
end

test.case(
	"each weapon's share of the damage is from half to twice the median's",
	{ mode = "night:long", character = "anyone" },
	function()
		local metrics, shares, sorted = test.balance({}, SHARE_RUNS), {}, {}
		for index, weapon in content.list({ tag = "long_weapon" }) do
			local maxed = assert(metrics[`maxed.{weapon.id}`], `no run levelled {weapon.id} fully`)
			sorted[index] = metrics[`share.{weapon.id}`].mean / maxed.mean
			shares[weapon.id] = sorted[index]
		end
		table.sort(sorted)
		local median = (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
		for id, share in shares do
			print(
				string.format(
					"%s: %.2f times the median, in %.0f runs",
					id,
					share / median,
					metrics[`maxed.{id}`].mean * SHARE_RUNS
				)
			)
			assert(share >= median / 2 and share <= median * 2, `{id} has {share / median} times the median share`)
		end
	end
)
