-- The generators of maps. Each runs as the map of a mode.

local grid = require("@scripts/maps/grid")
local support = require("./support.test")

local PIECES = [[
	Mode(id: "game", map: "map"),
	Kind(id: "piece", kind: "Piece", fields: (rows: List(String))),
]]

local function generated(script, seed, params, pieces)
	local legend = "legend: {'#': (solid: true), '≈': (speed: 0.5), 'g': ()}"
	local map =
		`Map(id: "map", size: (1600, 1200), {legend}, script: "@scripts/maps/{script}.luau", params: ({params}))`
	return { mode = "scene:game", seed = seed, defs = `{PIECES} {pieces or ""} {map}` }
end

--- The middle of each cell that has this tile.
local function cells_of(tile)
	local cells = {}
	for y = 20, 1200, 40 do
		for x = 20, 1600, 40 do
			if world.tile(vec(x, y)) == tile then
				table.insert(cells, vec(x, y))
			end
		end
	end
	return cells
end

local function assert_closed_and_connected(rooms)
	test.equal(#world.match:get("rooms"), rooms)
	local open = cells_of(" ")
	for _, cell in open do
		assert(cell.x > 40 and cell.y > 40 and cell.x < 1560 and cell.y < 1160, `the outer wall is open at {cell}`)
		assert(world.reachable(open[1], cell, 10), `{cell} is cut off`)
	end
end

for seed = 1, 24 do
	local dice = support.dice(seed * 15485863)
	local across, down = dice.integer(1, 4), dice.integer(1, 3)
	local corridor = dice.integer(1, 3)
	local smallest = `({dice.integer(corridor, 40 // across - 2)}, {dice.integer(corridor, 30 // down - 2)})`
	local gates = dice.pick({ "", "gates: []", 'gates: ["g"], loops: 0.3' })
	local plots = `wall: "#", plots: ({across}, {down})`

	local rooms = generated("rooms", seed, `{plots}, smallest: {smallest}, corridor: {corridor}, {gates}`)
	test.case(`rooms: all are joined inside a whole wall, seed {seed}`, rooms, function()
		assert_closed_and_connected(across * down)
	end)

	local partitions = 'partitions: [(tile: "#", openings: ["≈≈", "g"])], apart: 1, post: "#"'
	test.case(
		`yards: all are joined by whole openings, seed {seed}`,
		generated("yards", seed, `{plots}, {partitions}`),
		function()
			assert_closed_and_connected(across * down)
			local count = (across - 1) * down + (down - 1) * across
			test.equal({ #cells_of("≈"), #cells_of("g") }, { 2 * count, count })
		end
	)
end

for seed = 1, 8 do
	local furniture = 'furniture: [(tag: "pond", most: 2.5, tries: 50, clearance: 1)], spots: 3'
	local piece = 'Piece(id: "pond", tags: ["pond"], rows: ["#", "≈≈≈"]),'
	local scene = generated("yards", seed, `wall: "#", plots: (1, 1), {furniture}`, piece)

	test.case(`furnish: ragged pieces of any characters are laid whole, seed {seed}`, scene, function()
		assert_closed_and_connected(1)
		test.equal({ #cells_of("≈"), #cells_of("#") }, { 6, 2 * 40 + 2 * 28 + 2 })
		local spots = world.match:get("spots")
		test.equal(#spots, 3)
		for _, spot in spots do
			assert(world.tile(spot) ~= "#")
		end
	end)
end

test.case("grid: nothing wraps round from one side to the other", function()
	local tiles = { size = vec(3, 3), cells = table.create(9, " "), legend = { ["#"] = { solid = true } } }
	test.equal(
		{ grid.is_open(tiles, grid.cell(vec(1, 1)), 1), grid.is_open(tiles, grid.cell(vec(3, 1)), 0) },
		{ true, false }
	)
	grid.fill(tiles, { low = vec(2, 1), high = vec(4, 1) }, "#")
	test.equal(table.concat(tiles.cells), "     #   ")
end)

local REMEMBERED = [[
	Mode(id: "game", map: "hub"),
	Map(id: "hub", size: (400, 400)),
	Map(
		id: "level", size: (20000, 16000), legend: {'≈': (solid: true)}, script: "@library/probes/garrison.luau",
		behaviours: {"remember": (script: "@scripts/maps/remember.luau")},
	),
]]

test.case("remember: a map is found as it was left", { mode = "scene:game", defs = REMEMBERED }, function()
	local function go(map, keep)
		world.set_map(map, { keep = keep })
		test.step()
	end
	go("scene:level")
	local slain, hurt, recruit = table.unpack(world.find({ tag = "rival" }))
	slain:remove()
	hurt.hp, hurt.pos = 7, vec(500, 500)
	world.set_tile(vec(60, 20), "≈")
	test.play(5)
	for _ = 1, 2 do
		go("scene:hub", { recruit })
		go("scene:level", { recruit })
		test.equal({ world.count("foe"), world.tile(vec(60, 20)), recruit.alive }, { 2, "≈", true })
		local survivor = world.nearest({ at = vec(500, 500), tag = "rival" })
		test.equal({ survivor.pos, survivor.hp }, { vec(500, 500), 7 })
	end
end)

local GENERATED = [[
	Mode(id: "game", map: "hub"),
	Map(id: "hub", size: (400, 400)),
	Map(
		id: "level", size: (1600, 1200), legend: {'#': (solid: true)},
		script: "@scripts/maps/rooms.luau", params: (wall: "#", plots: (3, 2), smallest: (4, 4), corridor: 1, gates: []),
		behaviours: {"remember": (script: "@scripts/maps/remember.luau")},
	),
]]

test.case(
	"remember: each seed of a generated map is its own place",
	{ mode = "scene:game", defs = GENERATED },
	function()
		local function corner_of(seed)
			world.set_map("scene:level", { seed = seed })
			test.step()
			return world.tile(vec(20, 20))
		end
		test.equal(corner_of(1), "#")
		test.equal(world.laid_tiles().rows[vec(20, 20)], "#")
		world.set_tile(vec(20, 20), " ")
		test.equal(world.laid_tiles().rows[vec(20, 20)], nil)
		test.equal({ corner_of(2), corner_of(1), corner_of(2), corner_of(1) }, { "#", " ", "#", " " })
	end
)
