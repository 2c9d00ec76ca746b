-- What the tests of maps, bots and pings share: a real match, whose own fighters stand idle behind the western wall.

local yard = {}

local ROWS = {
	"##################################################",
	"#  #                                             #",
}
for row = 2, 28 do
	table.insert(ROWS, ROWS[2])
	if row == 10 then
		ROWS[#ROWS] = "#  #                #####w#####                  #"
	elseif row == 20 then
		ROWS[#ROWS] = "#  #                #####p#####                  #"
	end
end
table.insert(ROWS, ROWS[1])

yard.WINDOW, yard.PALLET = vec(1020, 420), vec(1020, 820)

--- `levels` are by side, and `set` is more changes to content.
function yard.scene(levels, set)
	return {
		mode = "hunt",
		map = "scene:yard",
		options = { survivors = 3, levels = levels or { killer = "hard", survivors = "hard" } },
		set = {
			"arena:hunt.params.countdown=0",
			"arena:hunt.behaviours.objectives.params.count=0",
			"arena:hard.survivor.blunder=0",
			table.unpack(set or {}),
		},
		defs = `Character(id: "runner", like: "arena:survivor", sprint_speed: 208, name: "Runner"),`
			.. `Character(id: "brute", like: "arena:killer", sprint_speed: 236, carries: \{"attack": (id: "arena:swipe")}),`
			.. `Map(id: "yard", like: "arena:grounds", legend: \{'#': (solid: true, opaque: true)},`
			.. `rows: ["{table.concat(ROWS, '", "')}"])`,
	}
end

function yard.clear()
	for index, seat in world.seats do
		test.input({}, seat)
		seat.entity.pos = vec(80, 100 * index)
	end
end

--- A fighter with the mode's kit, whom a bot plays.
function yard.bot(id, at)
	local team = if table.find(content.get(id).tags, "killer") then "killer" else "survivors"
	local body = world.spawn(id, { at = at, team = team })
	for _, kit in content.get("hunt").params.kits[team] do
		body:attach(kit.id)
	end
	world.add_seat().entity = body
	return body
end

--- The same, but it does only what `test.input` says.
function yard.puppet(id, at)
	local body = yard.bot(id, at)
	test.input({}, body.seat)
	return body
end

--- The same, in the first seat.
function yard.player(id, at)
	local body = yard.puppet(id, at)
	world.seats[1].entity = body
	return body
end

function yard.tap(body, action, aim)
	test.input({ hold = { action }, aim = aim }, body.seat)
	test.step()
	test.input({}, body.seat)
	test.step()
end

--- Plays until a body is `within` a distance of a point, and returns how long that took.
function yard.reach(body, point, within, seconds)
	local began = world.time
	test.wait(function()
		return vector.magnitude(body.pos - point) <= within
	end, seconds)
	return world.time - began
end

function yard.wait_for(metric, seconds)
	test.wait(function()
		return world.metric(metric) > 0
	end, seconds)
end

function yard.shows(words)
	return table.find(test.draw(), words) ~= nil
end

--- A case in a cleared yard.
function yard.case(name, run, levels, set)
	test.case(name, yard.scene(levels, set), function()
		yard.clear()
		run()
	end)
end

return yard
