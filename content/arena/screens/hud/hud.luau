--!strict
-- Puts the parts of the HUD together, lowest first. Each is given the same Watch, and its own params and state.

local banners = require("./banners")
local clock = require("./clock")
local coach = require("./coach")
local crossings = require("./crossings")
local cues = require("./cues")
local heart = require("./heart")
local markers = require("./markers")
local music = require("./music")
local perks = require("./perks")
local pings = require("./pings")
local slots = require("./slots")
local spectate = require("./spectate")
local statuses = require("./statuses")
local tracks = require("./tracks")
local ui = require("@scripts/ui/widgets")
local vitals = require("./vitals")
local watching = require("./watching")

local hud = {}

--- How far from its anchor, sideways and up or down, a part is taken to cover the world.
local COVERS = vec(330, 140)

--- At the map's edge the camera stops, and the player can walk under a part. It then fades to `faintest`.
local function shy(eye: Entity?, faintest: number, anchor: vector, part: Widget?): Widget?
	if eye and part then
		local apart = vector.abs((app.project(eye.pos) :: vector) - (app.size + app.view * anchor) / 2) / COVERS
		part.opacity = math.clamp(math.max(apart.x, apart.y) * 4 - 3, faintest, 1)
	end
	return part
end

function hud.start(self: Screen)
	self.state = {
		spectate = { seat = 1, speed = 1 },
		cues = {},
		heart = {},
		music = {},
		pings = {},
		tracks = { walkers = {}, steps = {} },
	}
end

function hud.draw(self: Screen): Widget
	local params, state = self.params, self.state
	local watch, timed = watching.now(state.spectate), world.match:get("ends") ~= nil
	music(watch, params.music, state.music)
	cues(watch, params.cues, state.cues)
	return ui.over_view({
		clip = true,
		watch.eye and { world = watch.eye, width = watch.eye.sight, height = watch.eye.sight, glow = params.lantern },
		tracks(watch, params.tracks, state.tracks),
		markers(watch),
		pings(watch, params.pings, state.pings),
		watch.eye and not watch.dead and crossings(watch.eye, params.crossings),
		watch.dead and spectate(watch, params.spectate, state.spectate),
		heart(watch, params.heart, state.heart),
		timed and banners(watch, params.banners),
		timed and shy(watch.eye, params.shy, vec(0, -1), clock(watch, params.clock)),
		watch.eye and shy(watch.eye, params.shy, vec(-1, -1), vitals(watch.eye, params.vitals)),
		watch.eye and statuses(watch.eye),
		watch.eye and shy(watch.eye, params.shy, vec(-1, 1), perks(watch.eye)),
		watch.eye and not watch.dead and shy(watch.eye, params.shy, vec(0, 1), slots(watch.eye)),
		watch.eye and not watch.dead and shy(watch.eye, params.shy, vec(0, -0.6), coach(watch.eye)),
	})
end

return hud
