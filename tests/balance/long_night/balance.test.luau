-- Hundreds of whole matches: `gloaming test tests/balance/long_night`.

for _, hero in { "hunter", "sister", "dhampir", "witch", "warden", "lamplighter" } do
	local character = `night:{hero}`
	test.case(`a good bot wins 30 to 70% as {hero}`, { mode = "night:long", character = character }, function()
		test.balance({ win = { 0.3, 0.7 } }, 60)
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
		local metrics, shares, sorted = test.balance({}, 120), {}, {}
		for index, weapon in content.list({ tag = "long_weapon" }) do
			local maxed = assert(metrics[`maxed.{weapon.id}`], `no run levelled {weapon.id} fully`)
			sorted[index] = metrics[`share.{weapon.id}`].mean / maxed.mean
			shares[weapon.id] = sorted[index]
		end
		table.sort(sorted)
		local median = (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
		for id, share in shares do
			assert(share >= median / 2 and share <= median * 2, `{id} has {share / median} times the median share`)
		end
	end
)
