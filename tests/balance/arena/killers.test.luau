-- Hundreds of whole matches between equal bots: `gloaming test tests/balance/arena --only wins`.

local RUNS = 200

--- The abilities that bots may be dealt in a match against `killer`.
local function abilities(killer)
	local ids = {}
	for _, character in { killer, table.unpack(content.list({ kind = "Character", tag = "survivor" })) } do
		for _, grant in character.carries do
			if content.get(grant.id).action then
				table.insert(ids, grant.id)
			end
		end
	end
	for _, tag in { "survivor_perk", "killer_perk" } do
		for _, perk in content.list({ kind = "Ability", tag = tag }) do
			table.insert(ids, perk.id)
		end
	end
	return ids
end

for _, killer in content.list({ kind = "Character", tag = "killer" }) do
	for _, map in content.list({ kind = "Map", tag = "hunting_ground" }) do
		local scene = { mode = "arena:hunt", character = killer.id, map = map.id, bot_level = "normal" }
		test.case(`{killer.id} wins 40 to 60% on {map.id}`, scene, function()
			local metrics = test.balance({ ["stuck.teleports"] = { 0, 0 } }, RUNS)
			local wins = metrics.killer
			print(string.format("%.1f%% (%.1f%% to %.1f%%)", wins.mean * 100, wins.low * 100, wins.high * 100))
			assert(wins.mean >= 0.4 and wins.mean <= 0.6, "the Killer's wins are out of their band")
			for _, id in abilities(killer) do
				assert(metrics[`casts.{id}`], `no bot used {id}`)
			end
		end)
	end
end
