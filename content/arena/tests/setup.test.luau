local function shows(words)
	return table.find(test.draw(), words) ~= nil
end

local lobby = {
	mode = "lobby",
	defs = 'Map(id: "moor", like: "arena:grounds", name: "The Moor", size: (900, 900))',
	saved = { killer_level = "arena:hard", map = "gone:map" },
}

test.case("Ready Up offers every map with the tag, a mod's too, and a level for each side", lobby, function()
	test.press("Ready Up")
	for _, words in { "The Halls", "The Graveyard", "The Foundry", "The Moor", "Random", "Hard", "Normal" } do
		assert(shows(words), words)
	end
	test.press("Killer bot")
	assert(shows("Easy") and shows("Normal") and not shows("Hard"))
end)
