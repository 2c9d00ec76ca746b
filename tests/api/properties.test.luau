-- Every write to a property reads back or is an error, and no option is passed over.

local api = require("./support.test")

local STATS = [[
	max_hp speed damage radius mass range cooldown count duration windup endlag pierce rehit knockback recoil
	acceleration magnet sight damage_taken grit
]]

local function write(holder: any, name: any, value: any): () -> ()
	return function()
		holder[name] = value
	end
end

local function check_heeded(holder: any, name: string, value: any)
	if pcall(write(holder, name, value)) and holder[name] ~= value then
		error(`{name} = {value} was ignored: it reads {holder[name]}`, 2)
	end
end

api.case("every stat reads back on every sort of thing, and nil gives the definition's again", function()
	local hero = api.spawn("hero")
	for _, thing in { hero, api.spawn("bolt"), api.spawn("coin"), hero:attach("gun"), world.match } do
		for name in string.gmatch(STATS, "%S+") do
			local name_in_ron = if name == "max_hp" then "hp" else name
			local defined = thing[name]
			thing[name] = 3
			test.equal({ thing[name], world.stat(thing, name_in_ron) }, { 3, 3 })
			world.set_stat(thing, name_in_ron, 4)
			test.equal(thing[name], 4)
			world.set_stat(thing, name_in_ron, nil)
			test.equal(thing[name], defined)
		end
	end
end)

api.case("a stat stays in its range", function()
	local hero = api.spawn("hero")
	hero.speed, hero.grit = -5, 99
	test.equal({ hero.speed, hero.grit }, { 0, 10 })
end)

api.case("every property of an entity reads back, and those that may be nil can be cleared", function()
	local other = api.spawn("foe", 200)
	local values = { pos = api.at(9), facing = vec(0, 1), heading = vec(0.5, 0), visibility = "allies", busy = 0.5 }
	local optional =
		{ team = "rebels", owner = other, target = other, chase = "wicked", look = "api:foe", tint = "#ff8000" }
	for _, id in { "hero", "bolt", "coin" } do
		for name, value in values do
			local entity = api.spawn(id)
			check_heeded(entity, name, value)
			assert(id ~= "hero" or entity[name] == value, `a body's {name} can't be set`)
		end
		for name, value in optional do
			local entity = api.spawn(id)
			check_heeded(entity, name, value)
			assert(id ~= "hero" or entity[name] == value, `a body's {name} can't be set`)
			check_heeded(entity, name, nil)
		end
	end
end)

api.case("look takes a bare id or a definition, and tint a colour with opacity", function()
	local hero = api.spawn("hero")
	hero.look = "foe"
	test.equal(hero.look, "api:foe")
	hero.look, hero.tint = content.get("rock"), "#ff800080"
	test.equal({ hero.look, hero.tint }, { "api:rock", "#ff800080" })
end)

for _, id in { "dot", "spark", "fire", "field", "charm" } do
	api.case(`look refuses {id}, which has no look to wear`, function()
		api.raises(id, write(api.spawn("hero"), "look", id))
	end)
end

api.case("a chaser faces its quarry", function()
	api.spawn("hero", 200)
	local foe = api.spawn("foe")
	foe.chase = "brave"
	test.step()
	test.near(foe.facing, vec(1, 0))
end)

api.case("chase reads back while a target, a seat or go_to outranks it", function()
	local seated, hunter, sent = api.player(), api.spawn("foe", 100), api.spawn("foe", 200)
	hunter.target = seated
	sent:go_to(api.MIDDLE)
	for _, body in { hunter, sent, seated } do
		body.chase = "brave"
		test.equal(body.chase, "brave")
	end
end)

api.case("an entity that has no full health has none to gain or lose", function()
	local rock = api.spawn("rock")
	rock.hp += 5
	test.equal(rock.hp, 0)
	rock.hp -= 5
	test.equal({ rock.hp, rock.alive }, { 0, true })
end)

api.case("one whose full health is worn down to nothing can still be killed", function()
	local hero = api.spawn("hero")
	hero.max_hp -= 100
	hero:hurt(1)
	test.equal(hero.alive, false)
end)

api.case("writes to an attachment's place, facing, team and owner take effect or are errors", function()
	local charm = api.spawn("hero"):attach("charm")
	for name, value in { pos = api.at(9), facing = vec(0, 1), team = "rebels", owner = api.spawn("foe", 100), hp = 1 } do
		check_heeded(charm, name, value)
	end
end)

api.case("removing the match takes effect or is an error", function()
	api.heeds(function()
		world.match:remove()
	end, function()
		return not world.match.alive
	end)
end)

api.case("a remaining on the match takes effect or is an error", function()
	if pcall(write(world.match, "remaining", 0.1)) then
		test.play(0.2)
		assert(not world.match.alive or world.outcome, "the write was ignored")
	end
end)

for name, value in { speed = 5, remaining = 1 } do
	api.case(`a seat has no {name} to set`, function()
		api.player()
		check_heeded(world.seats[1], name, value)
	end)
end

api.case("what is only for reading can't be set, and the error names it", function()
	local hero = api.player()
	local holders: { [any]: string } = {
		[hero] = "id def params state alive age seat weapon layer dashing travel waypoints hurt",
		[hero:attach("gun")] = "giver made",
		[world.seats[1]] = "name character bot offers pending",
	}
	for holder, names in holders do
		for name in string.gmatch(names, "%S+") do
			api.raises(name, write(holder, name, 1))
		end
	end
end)

api.case("the globals, definitions and params can't be changed", function()
	local layered = api.spawn("layered")
	for _, holder in { world, content, random, random.spawns, layered.def, layered.def.tags, layered.params } do
		api.raises("", write(holder, "time", 1))
	end
end)

api.case("a misspelt property is an error that suggests the real one, on what has gone too", function()
	local hero, gone = api.spawn("hero"), api.spawn("hero")
	gone:remove()
	for _, holder in { hero, gone } :: { any } do
		api.raises("speed", write(holder, "sped", 1))
		api.raises("speed", function()
			return holder.sped
		end)
	end
	api.raises("time", function()
		return (world :: any).tiem
	end)
end)

api.case("a value of the wrong type is an error that names the property", function()
	local hero = api.spawn("hero")
	local gun = hero:attach("gun")
	local wrong: { [string]: { any } } = {
		hp = { "1", true, 0 / 0, math.huge },
		speed = { "1", 0 / 0, vec(1, 1) },
		pos = { 1, { x = 1, y = 1 }, hero, vec(0 / 0, 0) },
		facing = { 1.5 },
		heading = { 1.5 },
		team = { 1, false, hero },
		owner = { gun, "hero", false },
		target = { api.MIDDLE, gun, false },
		chase = { hero, false },
		look = { "nothing", 1, {} },
		tint = { "red", "#12", 1 },
		visibility = { "all", true },
		remaining = { "1", false },
		busy = { true },
	}
	for name, values in wrong do
		for _, value in values do
			api.raises(name, write(hero, name, value))
		end
	end
	for name, value in { level = 1.5, cooling = true, winding = false } :: { [string]: any } do
		api.raises(name, write(gun, name, value))
	end
end)

api.case("a write to the state of a thing with no script is kept or is an error", function()
	local rock = api.spawn("rock")
	api.heeds(function()
		rock.state.marked = true
	end, function()
		return rock.state.marked
	end)
end)

api.case("a write to the params of a thing with no script is an error", function()
	api.raises("", write(api.spawn("rock").params, "size", 1))
end)

api.case("world.options is a copy", { options = { depth = 1 } }, function()
	local options = world.options
	options.depth = 2
	test.equal({ options.depth, world.options.depth }, { 2, 1 })
end)

api.case("an unknown key in any table of options is an error", function()
	local hero = api.spawn("hero")
	local seat, odd = world.seats[1], { oddity = 1 }
	local calls: { { any } } = {
		{ world.spawn, "hero", odd },
		{ world.spawn, "hero", { stats = odd } },
		{ hero.spawn, hero, "bolt", odd },
		{ hero.hurt, hero, 1, odd },
		{ hero.attach, hero, "charm", odd },
		{ hero.modify, hero:attach("charm"), "speed", odd },
		{ seat.offer, seat, "chosen", odd },
		{ world.add_seat, odd },
		{ world.find, odd },
		{ world.nearest, odd },
		{ world.pressure, odd },
		{ world.repel, odd, 1 },
		{ world.show, "spark", odd },
		{ content.list, odd },
	}
	for _, call in calls do
		api.raises("oddity", function()
			call[1](table.unpack(call, 2))
		end)
	end
end)

api.case("a value in place of a table of options is an error", function()
	for _, options in { api.MIDDLE, { api.MIDDLE }, 1 } :: { any } do
		api.raises("spawn", function()
			world.spawn("hero", options)
		end)
	end
end)
