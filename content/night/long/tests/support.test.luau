-- What the other tests here share.

local support = {}

-- No horde and no braziers: only what a case puts there. Events come only if it gives `events`, with any new minutes.
function support.quiet(scene)
	scene = scene or {}
	local set, events = scene.set or {}, scene.events
	for _, part in { "horde.params.opening=0", "horde.params.spawns=[0]", "braziers=Delete" } do
		table.insert(set, `night:long.behaviours.{part}`)
	end
	for id, minute in events or {} do
		table.insert(set, `night:{id}.minute={minute}`)
	end
	if not events then
		table.insert(set, "night:long.behaviours.events=Delete")
	end
	scene.mode, scene.set, scene.events = "long", set, nil
	return scene
end

function support.hero()
	return world.seats[1].entity
end

function support.level_up()
	world.signal("xp", { to = support.hero(), amount = world.match:get("need") - world.match:get("xp") })
	return world.seats[1].pending
end

function support.take(card, id)
	for index, option in world.seats[1].pending.options do
		if option.card == card and option.id == id then
			test.answer(index)
			return true
		end
	end
	return false
end

function support.dealt(offer)
	local ids = {}
	for _, option in offer.options do
		if option.card == "learn" then
			table.insert(ids, option.id)
		end
	end
	return ids
end

function support.disarm()
	support.hero():attachment("weapon"):remove()
end

function support.raise(id, offset)
	return world.match:send("raise", { id = id, at = support.hero().pos + offset })
end

-- Whether the screens show these words.
function support.sees(words)
	return string.find(table.concat(test.draw(), "\n"), words, 1, true) ~= nil
end

return support
