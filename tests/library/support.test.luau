-- What the tests of the library share.

local support = { MIDDLE = vec(1000, 1000) }

--- A hero in the middle of the field, facing right, whom the first seat controls.
function support.hero(stats)
	local hero = world.spawn("library:hero", { at = support.MIDDLE, facing = vec(1, 0), stats = stats })
	world.seats[1].entity = hero
	return hero
end

--- A foe with 1000 health, this far from the middle.
function support.foe(x, y, stats)
	return world.spawn("library:foe", { at = support.MIDDLE + vec(x or 0, y or 0), stats = stats })
end

--- A scene with the ability `it`, which runs a script of the library, and with `more` definitions.
function support.ability(script, fields, params, more)
	local path = `script: "@scripts/abilities/{script}.luau"`
	return {
		defs = `Ability(id: "it", action: "library:use", {path}, params: ({params or ""}), {fields}), {more or ""}`,
	}
end

--- That ability, and the hero who has been given it.
function support.armed(stats)
	local hero = support.hero(stats)
	return hero:attach("scene:it"), hero
end

function support.lost(body)
	return body.max_hp - body.hp
end

--- Holds an action for one tick.
function support.tap(action)
	test.input({ hold = { action or "library:use" } })
	test.step()
	test.input({})
end

--- Returns a function that lists the `field` ("tick" or "data") of each signal of a name so far.
function support.listen()
	local listener = world.match:attach("library:listener")
	return function(name, field)
		local list = {}
		for _, signal in listener.state.heard do
			if signal.name == name then
				table.insert(list, signal[field or "tick"])
			end
		end
		return list
	end
end

function support.shots(id)
	return world.find({ at = support.MIDDLE, layer = "shot", id = id })
end

--- Seeded draws, for the top level of a file, where there is no match yet. This is the Park-Miller generator.
function support.dice(seed)
	local dice = {}
	function dice.integer(low, high)
		seed = seed * 48271 % 2147483647
		return low + seed % (high - low + 1)
	end
	function dice.pick(list)
		return list[dice.integer(1, #list)]
	end
	return dice
end

return support
