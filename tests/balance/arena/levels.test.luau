-- Hundreds of whole matches: `gloaming test tests/balance/arena --only beats`.

local SIDES = {
	killer = { killer = "hard", survivors = "easy" },
	survivors = { killer = "easy", survivors = "hard" },
}

for _, map in content.list({ kind = "Map", tag = "hunting_ground" }) do
	for _, side in { "killer", "survivors" } do
		local scene = { mode = "arena:hunt", map = map.id, options = { levels = SIDES[side] } }
		test.case(`hard beats easy at least 75% of the time as {side}, on {map.id}`, scene, function()
			local wins = test.balance({ [side] = { 0.75, 1 }, ["stuck.teleports"] = { 0, 0 } }, 40)[side]
			print(string.format("%.0f%% (%.0f%% to %.0f%%)", wins.mean * 100, wins.low * 100, wins.high * 100))
			assert(wins.low >= 0.75, "the interval reaches under 75%")
		end)
	end
end
