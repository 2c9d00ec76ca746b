-- The script API: each name's type, and what it means. Distances are pixels, times seconds, angles radians.

--- Nil, a boolean, a number, a string, a vector, a handle, or tables of these.
export type Data = any

--- `pack:name`, a bare name from the script's own pack, or a definition.
export type Id = string | Def

--- The fields that a definition, its parents and its patches write, read-only and with ids in full. Defaults are nil.
export type Def = { id: string, kind: string, pack: string, [string]: any }

--- Numbers that levels and modifiers change. Setting one sets its base. A pack's own stats are properties too.
export type Stats = {
	--- Full health: `hp` in RON.
	max_hp: number,
	speed: number,
	damage: number,
	radius: number,
	mass: number,
	range: number,
	cooldown: number,
	count: number,
	duration: number,
	windup: number,
	endlag: number,
	pierce: number,
	rehit: number,
	knockback: number,
	recoil: number,
	acceleration: number,
	magnet: number,
	sight: number,
	damage_taken: number,
}

--- What entities and attachments share. Once one has gone it reads as zero, false or nil, and ignores changes.
export type Thing = Stats & {
	--- The full id of its definition.
	id: string,
	--- Its definition.
	def: Def,
	--- The running script's `params`. On another thing, those of the same file there, or else of its first script.
	params: any,
	--- Plain data that the engine keeps for the script, chosen as `params` is.
	state: any,
	--- False once it has gone, or is out of health and about to.
	alive: boolean,
	--- Seconds until it goes by itself. It starts at `duration`, which is read only then. With nil, it lasts.
	remaining: number?,
	--- Seconds since it appeared.
	age: number,
	--- Where it, or its carrier, is. Setting it puts an entity there, or at the nearest spot clear of walls.
	pos: vector,
	--- The way it, or its carrier, faces. A shot flies that way, and a body that is chasing faces its quarry.
	facing: vector,
	--- Any two different teams are foes. With none, it is nobody's.
	team: string?,
	--- The seat that it, or its carrier, obeys.
	seat: Seat?,
	--- Whether it has this tag, or this id.
	is: (self: any, what: string) -> boolean,
	--- Removes it, with all that it carries and all that those made. The match can't be removed.
	remove: (self: any) -> (),
	--- Reads what any script has `set` on it. Screens and bots can too.
	get: (self: any, key: string) -> Data,
	--- Keeps plain data on it for others to `get`. Nil clears the key.
	set: (self: any, key: string, value: Data) -> (),
	--- Calls the function `name` in each of its scripts that has one, and returns the first answer.
	send: (self: any, name: string, data: Data) -> Data,
	--- Calls this script's function `name` with `self` and `data`, once, on the nearest tick but this one.
	--- Waits that are set one from another add up exactly.
	after: (self: any, seconds: number, name: string, data: Data) -> (),
	--- The same, again and again at that very rate, from 0.001 seconds up. With 0, on every tick.
	every: (self: any, seconds: number, name: string, data: Data) -> (),
	--- Stops this script's timers for `name`.
	cancel: (self: any, name: string) -> (),
	--- Spawns something that is credited to it and is on its team. An attachment's go when it goes.
	spawn: (self: any, id: Id, options: SpawnOptions?) -> Entity,
}

--- Something in the world: a fighter, a shot, a zone, a pickup, a prop, or the match itself.
export type Entity = Thing & {
	--- From 0 to `max_hp`. Losing the last of it kills. Setting it above 0 in `died` or `any_died` saves.
	hp: number,
	--- Who made it, and whom it orbits or follows. That one is credited with its hits, unless it is a body.
	owner: Entity?,
	--- The attachment that made it.
	weapon: Attachment?,
	--- Which queries find it.
	layer: Layer,
	--- What it steers at: a body round walls, a shot straight.
	target: Entity?,
	--- The tag that a body chases when it has no target, seat or `go_to`.
	chase: string?,
	--- The way a body walks when it has none of those. A length of 1 is full speed.
	heading: vector,
	--- Whether a `dash` is under way.
	dashing: boolean,
	--- Seconds until it can start an ability again.
	busy: number,
	--- The entity or attachment whose `look` it wears in place of its own.
	look: string?,
	--- A colour that multiplies the fill, the outline and the sprite of its look.
	tint: string?,
	--- Changes a field of its look: `light` to a table of a light's fields, `sprite_outline` to a colour, or the
	--- `points` that its stroke runs through to a list of places. With nil, the field is the look's own again.
	set_look: (self: any, field: "light" | "sprite_outline" | "points", value: any) -> (),
	--- Who can see it: on screen, with `sees`, and in a query that asks for `seen`.
	visibility: "anyone" | "allies" | "nobody",
	--- Deals a hit, by `self` unless told, and returns the health taken.
	hurt: (self: any, amount: number, options: { by: Thing?, direction: vector? }?) -> number,
	--- The same, but returns nil if a handler refused the hit, so that what goes with it can be left out.
	try_hurt: (self: any, amount: number, options: { by: Thing?, direction: vector? }?) -> number?,
	--- Returns the health given.
	heal: (self: any, amount: number) -> number,
	--- Gives it an attachment, or stacks one. Returns nil if it resists.
	attach: (self: any, id: Id, options: { level: number?, duration: number?, by: Thing? }?) -> Attachment?,
	--- The oldest attachment with this tag or id.
	attachment: (self: any, what: string) -> Attachment?,
	--- All its attachments, or those with this tag or id, oldest first.
	attachments: (self: any, what: string?) -> { Attachment },
	--- Plays a clip of its sprite over those that play by themselves, and returns the clip's seconds. It plays "once",
	--- unless its RON says that it loops; "hold" stays on the last frame. One under way carries on. With nil, stops.
	play: (self: any, clip: string?, how: ("once" | "hold" | "loop")?) -> number,
	--- Moves it at once. Walls stop a body.
	shove: (self: any, offset: vector) -> (),
	--- Moves it over `seconds`, in place of walking. With no offset, ends a dash.
	dash: (self: any, offset: vector?, seconds: number?) -> (),
	--- Sends a body to a point, or after an entity, round walls and other bodies. It stops `within` this of it, or else
	--- touching it. The order outranks its seat, `target`, `chase` and `heading`, and stands until nil is given.
	go_to: (self: any, to: Place?, within: number?) -> (),
	--- How its walk to a `go_to`, a `target` or its seat's `destination` went in the last tick. It is "recovering"
	--- while it is stuck or cut off, and going somewhere else before it tries again.
	travel: ("walking" | "arrived" | "recovering")?,
	--- What is left of its route.
	waypoints: { vector },
	--- Whether `other` is within its `sight`, visible to its team, and behind no opaque tile.
	sees: (self: any, other: Entity) -> boolean,
}

--- Something carried: a weapon, an ability, a passive or a status. The match carries its map and waves.
export type Attachment = Thing & {
	--- Who carries it.
	owner: Entity,
	--- Who last gave it, and is credited with its hits.
	giver: Entity?,
	--- From 1 to its `max_level`. Setting it calls `changed`.
	level: number,
	--- Seconds until it is ready.
	cooling: number,
	--- Seconds until the cast that it is winding up. Setting nil cancels that.
	winding: number?,
	--- Runs its `cast` handlers at no cost, and without `after_cast`. Returns false if one refused.
	cast: (self: any, power: number?) -> boolean,
	--- Sets what it does to one of its carrier's stats, for as long as it lasts. With nil, stops that.
	modify: (self: any, stat: string, modifier: Modifier?) -> (),
	--- The living entities that it has spawned, oldest first.
	made: (self: any) -> { Entity },
}

--- A source of input, filled by a person or a bot. A bot's script has its seat as `self`.
export type Seat = {
	--- What its person is called, if the setup says.
	name: string?,
	--- What it controls.
	entity: Entity?,
	--- The id of whom it is meant to play. The rules do the spawning.
	character: string?,
	--- The id of the bot that fills it.
	bot: string?,
	--- The way it asks to walk. Its bot sets this, which stands until the bot changes it.
	movement: vector,
	--- A point to find its own way to while `movement` is zero. Its bot sets this, and sets nil to stand still.
	destination: vector?,
	--- The point that it aims at. Its bot sets this too.
	aim: vector?,
	--- All that it has yet to answer, oldest first.
	offers: { Offer },
	--- The oldest of those that pauses the match, or else the oldest.
	pending: Offer?,
	--- A bot's own.
	params: any,
	state: any,
	--- Whether it holds an action down.
	holds: (self: Seat, action: Id) -> boolean,
	--- Whether that began on this tick.
	pressed: (self: Seat, action: Id) -> boolean,
	--- Puts a choice to it. The answer calls this script's function `name` with `self`, the seat and the option.
	offer: (self: Seat, name: string, offer: { options: { Data }, kind: string?, pauses: boolean? }) -> boolean,
	--- Takes back its unanswered offers of this kind.
	withdraw: (self: Seat, kind: string) -> (),
	--- Its person's saved data, as `world.saved` and `world.save` are the first seat's.
	saved: (self: Seat, key: string, pack: string?) -> Data,
	save: (self: Seat, key: string, value: Data, pack: string?) -> (),
	--- For its bot: holds an action down, or lets go.
	hold: (self: Seat, action: Id, down: boolean) -> (),
	--- For its bot: takes an option, counting from 1, of the offer with this `number`, or of the pending one.
	--- Its last answer in a `think` is the one that it gives.
	answer: (self: Seat, option: number, number: number?) -> (),
	--- For its bot: sends the rules an order, which `any_order` hears. It can send 16 in each `think`.
	order: (self: Seat, name: string, data: Data) -> (),
}

--- A choice put to a seat. `number` counts the match's offers.
export type Offer = { kind: string, options: { Data }, number: number, pauses: boolean }

--- A `before` handler may change `amount`, or return false to refuse the hit. Any other change is an error.
export type Hit = {
	--- Before the victim's `damage_taken` in a `before` handler, and after it in the others. It includes any overkill.
	amount: number,
	victim: Entity,
	--- The shot, body or attachment that dealt it.
	source: Thing?,
	--- Who is credited with it.
	attacker: Entity?,
	--- The attachment that dealt it, or that made the shot.
	weapon: Attachment?,
	--- The way it was travelling, or zero.
	direction: vector,
}

--- A stat is (base + flat) × (1 + the sum of percent ÷ 100) × every times. With `of`, it changes the carried
--- attachments that have that tag, and not the carrier.
export type Modifier = { flat: number?, percent: number?, times: number?, of: string? }

--- A point, or wherever an entity is. A question that starts from an entity is for its walls and radius.
export type Place = vector | Entity

export type Layer = "body" | "shot" | "pickup"

export type SpawnOptions = {
	--- Where its maker is, unless told.
	at: vector?,
	--- Its maker's, unless told.
	facing: vector?,
	--- Credits it to this one, without tying its life to an attachment's.
	owner: Entity?,
	--- In place of its definition's or its owner's.
	team: string?,
	--- What it steers at.
	target: Entity?,
	--- Stats of its own, by their names in RON.
	stats: { [string]: number }?,
	--- What `get` finds on it from the start.
	set: { [string]: Data }?,
}

--- A circle, or with `arc` a sector, or with `to` a line as thick as `radius`. An entity is found if it reaches in.
export type Query = {
	--- Whose place, facing and team it starts from: `self` unless told.
	of: (Thing | Seat)?,
	--- Its middle, or the start of its line, in place of where `of` is.
	at: vector?,
	--- Without one, everywhere.
	radius: number?,
	--- The far end of a line.
	to: vector?,
	--- The whole width of a sector, in radians.
	arc: number?,
	--- The middle of that sector, in place of the way that `of` faces.
	facing: vector?,
	--- Bodies, unless told.
	layer: Layer?,
	--- Seen from the team of `of`. Anyone, unless told.
	side: ("foes" | "allies" | "anyone")?,
	--- Only those with this tag.
	tag: string?,
	--- Only those made from this definition.
	id: Id?,
	--- Leaves these out.
	except: { Entity }?,
	--- Only what is visible to the team and behind no opaque tile.
	seen: boolean?,
}

export type ShowOptions = {
	--- The middle of the view, unless told.
	at: vector?,
	--- The far end of a beam.
	to: vector?,
	--- How far its ring grows and its particles scatter.
	radius: number?,
	--- In place of all its colours.
	colour: string?,
	--- A number, words, or words by language, for the `{amount}` in its text.
	text: Data,
	--- Only this team sees and hears it.
	team: string?,
}

export type ObjectFilter = {
	--- The one with this id, which is what a property that refers to an object holds.
	id: string?,
	--- Those with this name.
	name: string?,
	--- Those of this class, as the map writes it.
	class: string?,
	--- Those in the layer of this name.
	layer: string?,
	--- The one that spawned this.
	entity: Entity?,
}

export type MapObject = {
	--- Its number in Tiled, as a string, or its key in the map's `objects`.
	id: string,
	--- Its name in Tiled, or that key.
	name: string,
	--- Its class, which is empty if it has none.
	class: string,
	--- The name of its layer.
	layer: string,
	--- Its form. A text's words are its property `text`.
	shape: "point" | "rectangle" | "ellipse" | "capsule" | "polygon" | "polyline" | "tile" | "text",
	--- Its middle, or the start of a polyline.
	pos: vector,
	--- Its width and height, before it is turned.
	size: vector,
	--- How far it is turned, in radians clockwise.
	angle: number,
	--- The corners of a polygon or a polyline, in the world.
	points: { vector },
	--- Its own, over those of its template, its tile and its class.
	properties: { [string]: any },
	--- What it spawned, while that is still here.
	entity: Entity?,
}

--- A [portal, ladder or jump pad](../navigation.md#links), from the tile at `from` to the tile at `to`.
export type Link = {
	from: vector,
	to: vector,
	--- Whether it leads back too.
	both_ways: boolean?,
	--- Routes count it as this many steps. Without this: one, or what a body of speed 120 walks in its `seconds`.
	cost: number?,
	--- Only whatever has this team or tag can take it.
	only: string?,
	--- Whether shots go through it too.
	shots: boolean?,
	--- How long a body is carried, in a straight line over walls and other bodies.
	seconds: number?,
}

export type MapOptions = {
	--- Where the arrivals stand: a point, or the name of one of the map's objects. The middle of the map, unless told.
	at: (vector | string)?,
	--- Entities that come along too, such as pets.
	keep: { Entity }?,
	--- Decides what `random.spawns` draws while the map starts, so that a generated map can be laid the same again.
	seed: number?,
}

--- The match. Screens and bots can read it, but not change it.
export type World = {
	--- Seconds of play, which stand still while an offer pauses the match.
	time: number,
	--- The same in ticks, of which a second has 60.
	tick: number,
	--- The map's width and height. Its top left corner is the origin.
	size: vector,
	--- The side of a tile.
	tile_size: number,
	--- The id of the `Map` being played.
	map: string,
	--- The entity that runs the mode's scripts.
	match: Entity,
	--- The first is the local player's.
	seats: { Seat },
	--- Nil until `finish`.
	outcome: string?,
	--- A copy of what the screen that started the match passed on.
	options: Data,
	--- What `--bot-level` or the starting screen asked for. The game gives it its meaning.
	bot_level: string?,
	--- It decides every random draw.
	seed: number,
	--- Spawns something that no one is credited with, unless told.
	spawn: (id: Id, options: SpawnOptions?) -> Entity,
	--- Adds a seat, filled by the mode's bot unless told.
	add_seat: (options: { bot: Id?, character: Id? }?) -> Seat,
	--- Nearest first.
	find: (query: Query?) -> { Entity },
	--- The first that `find` would give, at far less cost.
	nearest: (query: Query?) -> Entity?,
	--- How many of this definition live.
	count: (id: Id) -> number,
	--- The sum of the ways away from all that is found, each longer the nearer it is, up to 1.
	pressure: (query: Query) -> vector,
	--- Shoves all that is found away from the query's start, or with a negative distance towards it. Returns how many.
	repel: (query: Query, distance: number) -> number,
	--- Where a circle that moves between two points first meets a solid tile.
	ray: (from: vector, to: vector, radius: number?) -> { at: vector, normal: vector }?,
	--- Whether no opaque tile lies between two points.
	sees: (from: vector, to: vector) -> boolean,
	--- The waypoints of the cheapest way for a body, or nil if there is none. For an end that is in a wall, the
	--- nearest free cell stands in.
	route: (from: Place, to: Place, radius: number?) -> { vector }?,
	--- How far that route is walked. A link adds nothing.
	route_length: (from: Place, to: Place, radius: number?) -> number?,
	--- What it costs, as a length of bare ground.
	route_cost: (from: Place, to: Place, radius: number?) -> number?,
	--- Whether there is one. This is much cheaper than finding it.
	reachable: (from: Place, to: Place, radius: number?) -> boolean,
	--- The place itself if a body fits there, or else the nearest cell where one does.
	free_spot: (near: Place, radius: number?) -> vector?,
	--- Where to run: a cell that it reaches before the threats do, far from them by path, and not in a dead end if
	--- there is a choice. It looks `range` from them (24 tiles unless told), and is nil if it is already farther.
	flee: (from: Place, threats: { Place }, range: number?, radius: number?) -> vector?,
	--- Moves the match to a `Map` as this tick ends. The seats' entities come along, and the rest are removed.
	set_map: (id: Id, options: MapOptions?) -> (),
	--- The [name](../maps.md#tiles-in-scripts) of the tile at a point: a legend's character, or a Tiled tile's class. A
	--- space is bare ground.
	tile: (at: vector, layer: string?) -> string,
	--- Lays a tile by its name, if that point is on the map, and moves aside whatever a new wall covers.
	set_tile: (at: vector, tile: string, layer: string?) -> (),
	--- The tiles that are not as the map was drawn, by the name of each layer and then by their middles. Each is named as
	--- `set_tile` takes it, and a Tiled tile as `tileset:number`.
	laid_tiles: () -> { [string]: { [vector]: string } },
	--- The map's links as they are now, by name.
	links: () -> { [string]: Link },
	--- Makes or replaces the link of that name. With nil it takes it away.
	set_link: (name: string, link: Link?) -> (),
	--- The objects that are placed on the map, in order. With a filter, only those that match all of it.
	objects: (filter: ObjectFilter?) -> { MapObject },
	--- Sets the ambient light until the match moves to another map. With nil it is the map's or the mode's again.
	set_ambient: (colour: string?) -> (),
	--- Shows an `Effect` or plays a `Sound`.
	show: (id: Id, options: ShowOptions?) -> (),
	--- Calls every script's `signal` handler.
	signal: (name: string, data: Data) -> (),
	--- A figure that screens can show and `gloaming sim` reports. It starts at 0.
	metric: (name: string) -> number,
	--- Sets one.
	set_metric: (name: string, value: number) -> (),
	--- Adds to one.
	add_metric: (name: string, amount: number) -> (),
	--- What a weapon, or an enemy that needs none, has done in this match.
	tally: (id: Id) -> { damage: number, kills: number },
	--- What the player had chosen for a `Setting` when the match began.
	setting: (id: Id) -> Data,
	--- A stat of an entity or an attachment, by its name in RON. No member of the API can hide it here.
	stat: (thing: Thing, name: string) -> number,
	--- Sets its base, or with nil gives it its definition's again.
	set_stat: (thing: Thing, name: string, value: number?) -> (),
	--- The first seat's saved data, of the script's own pack or of one that it needs. Changes reach the disk within
	--- three seconds.
	saved: (key: string, pack: string?) -> Data,
	--- Sets a key of that data, or with nil clears it.
	save: (key: string, value: Data, pack: string?) -> (),
	--- Ends the match with one of the mode's `outcomes`. The first stands.
	finish: (outcome: string) -> (),
}

export type Content = {
	--- An error if there is none.
	get: (id: Id) -> Def,
	--- Whether it is loaded, and neither abstract nor disabled.
	has: (id: string) -> boolean,
	--- In load order.
	list: (selection: { kind: string?, tag: string?, pack: string? }?) -> { Def },
	--- A definition's stat at a level, before modifiers.
	stat: (id: Id, stat: string, level: number?) -> number,
}

export type Stream = {
	--- From 0 to 1, from 0 to `a`, or from `a` to `b`.
	number: (a: number?, b: number?) -> number,
	--- Both ends included.
	integer: (low: number, high: number) -> number,
	--- True with these odds, from 0 to 1.
	chance: (odds: number) -> boolean,
	--- A vector of length 1.
	direction: () -> vector,
	--- The middle of a free cell that a body can reach, anywhere or at most `range` away along either axis.
	spot: (from: Place, range: number?, radius: number?) -> vector?,
	--- Nil from an empty list.
	pick: <T>(list: { T }) -> T,
}

declare world: World
declare content: Content

--- Seeded by the match. Draw spawns and offers from their own streams, and a change to combat leaves them as they were.
declare random: Stream & { spawns: Stream, offers: Stream }

declare function vec(x: number, y: number): vector

-- Screens. Only their scripts have `app`, `text` and `markup`. Lengths here are canvas units; see docs/screens.md.

--- The `self` of a screen's script.
export type Screen = {
	--- Kept while the screen is open, and across a reload if it is plain data.
	state: any,
	params: any,
	--- What `app.open` was last given.
	args: any,
	--- Seconds since it opened.
	age: number,
}

--- What a map widget shows. With neither `around` nor `span`, that is the whole map.
export type Chart = {
	--- What is in its middle, if not what the camera is on.
	around: Place?,
	--- The pixels of the world that its longer side spans, if not twice the view.
	span: number?,
	--- The colour of open ground.
	floor: string?,
	--- The colour of solid tiles.
	wall: string?,
	--- Dots, drawn in order. Each is `of` one entity, of all that have a tag or an id, or of a team's bodies.
	dots: { { of: string | Entity, colour: string?, size: number? } }?,
}

--- A stretch of a widget's `text`. Its own `text` is always shown as it is.
export type Span = {
	text: string?,
	--- Replaces the widget's colour, and tints the icon.
	colour: string?,
	--- A `Sprite` that stands in the line, before the words.
	icon: Id?,
}

--- A box. Its list part holds its children, in which `false` and nil are skipped. Colours are "#rrggbb" or "#rrggbbaa".
export type Widget = {
	[number]: any,
	--- Keeps focus and scrolling with it wherever it moves. Without one, its place among its siblings does.
	id: string?,

	--- Whether its children stand side by side, and not one under another.
	row: boolean?,
	wrap: boolean?,
	scroll: boolean?,
	clip: boolean?,
	gap: number?,
	padding: number?,
	padding_x: number?,
	width: number?,
	height: number?,
	--- Its share of the room left over in its parent.
	grow: number?,
	--- "start", "centre", "end" or "stretch": where its children stand across its direction, and where its words do.
	align: string?,
	--- The same, along its direction.
	justify: string?,
	--- "top_left", "top" and so on, "centre" or "fill": pins it to that part of its parent, out of the flow.
	anchor: string?,
	--- Pins its `anchor`, or its middle, to a point or an entity in the world.
	world: (vector | Entity)?,
	x: number?,
	y: number?,

	--- "rect", "circle", "diamond" or "triangle".
	shape: string?,
	fill: string?,
	--- The colour that the fill turns to at the bottom.
	fade: string?,
	outline: string?,
	line: number?,
	corner: number?,
	glow: string?,
	vignette: string?,
	angle: number?,
	--- The share of the shape that is painted, clockwise from the top; or if negative, anticlockwise.
	sweep: number?,
	opacity: number?,
	scale: number?,

	sprite: string?,
	--- The clip of its sprite that it shows.
	sprite_clip: string?,
	--- Shows the clip as it is this many seconds in. Without this it loops.
	sprite_time: number?,
	--- Holds the clip, or with none the whole sprite, at this frame, counting from 1.
	frame: number?,
	--- A string, which is shown as it is; or a `Span`, or a list of spans and strings, such as `markup` gives.
	text: any,
	--- A `Font`, for its words and for those in all that it holds.
	font: Id?,
	size: number?,
	bold: boolean?,
	shadow: string?,
	--- Of its words, its sprite's tint, and the full part of its bar.
	colour: string?,
	--- Makes it a bar this full, from 0 to 1.
	value: number?,
	--- Makes it a map of what the seat may see. The `world` of a widget inside it is a place on that map.
	map: Chart?,

	press: (() -> ())?,
	--- Makes a bar a slider.
	change: ((value: number) -> ())?,
	step: number?,
	--- Makes it a text field. It is given what `text` should become.
	edit: ((text: string) -> ())?,
	--- Called when Enter is pressed in a field.
	submit: ((text: string) -> ())?,
	--- The most characters that can be typed into a field, as a reader counts them: 100 unless told, and up to 1000.
	max_length: number?,
	--- What an empty field shows.
	placeholder: string?,
	--- An `Action` that presses it.
	shortcut: string?,
	--- An `Action` that a finger on it does, as a button would. The mouse passes through.
	touch: string?,
	--- Takes the next button that goes down, which then does nothing else.
	capture: ((button: string) -> ())?,
	sound: string?,
	disabled: boolean?,
	autofocus: boolean?,
	--- How it differs while it has the focus or is pointed at.
	focused: { fill: string?, outline: string?, glow: string?, colour: string?, lift: number? }?,
}

export type PlayOptions = {
	--- The `name` of the player's seat.
	name: string?,
	character: Id?,
	map: Id?,
	seed: number?,
	bot: boolean?,
	bot_level: string?,
	options: Data,
}

--- An installed pack. Its words are in the player's language.
export type Pack = {
	id: string,
	name: string,
	description: string,
	version: string,
	needs: { string },
	on: boolean,
	--- Each names its file and line. Conflicts between packs' values are among the warnings.
	errors: { string },
	warnings: { string },
	--- How long its rules and bots ran in a tick of the latest match, on average.
	milliseconds: number?,
}

--- What the player has chosen. The engine obeys all of it; a screen that draws a flash of its own should too.
export type Settings = {
	--- These two, `shake` and `flashes` are from 0 to 1.
	volume: number,
	music: number,
	muted: boolean,
	fullscreen: boolean,
	language: string,
	shake: number,
	flashes: number,
	damage_numbers: boolean,
	--- From 1 to 1.5.
	text_size: number,
}

--- The program. What a screen asks of it is done once the handler has returned.
export type App = {
	--- Seconds since the program started.
	time: number,
	--- Today in UTC, as "2031-12-24", so it is the same for all players. A match knows only what `app.play` is given.
	date: string,
	--- The canvas, which is at least 960 by 720.
	size: vector,
	--- The size of the part of the canvas that shows the world. It is in the middle.
	view: vector,
	pointer: vector,
	--- Whether a gamepad was used last, and not the keys or the mouse's buttons.
	gamepad: boolean,
	--- Whether a touch screen was.
	touch: boolean,
	--- The stick under a finger.
	stick: { at: vector, lean: vector, reach: number }?,
	--- The seat of the player who sees this screen, or nil outside a match.
	seat: Seat?,
	--- Whether a person's input is moving a match along.
	in_control: boolean,
	settings: Settings,
	--- The last few things that the engine has had to say, such as what a reload changed.
	notices: { { text: string, age: number } },
	--- Every installed pack, on or off.
	packs: { Pack },
	--- Whether this match can be continued if it is left now.
	suspends: boolean,
	--- Whether what this match saves is kept. It is not for a bot, in a replay, or once the match has been altered.
	earns: boolean,
	--- The matches that were left before their end, the latest first.
	suspended: { { id: string, mode: string, name: string, seconds: number } },

	play: (mode: Id, options: PlayOptions?) -> (),
	--- Continues one of the `suspended` matches.
	resume: (id: string) -> (),
	--- Throws one away. What it had earned has been paid already.
	discard: (id: string) -> (),
	restart: () -> (),
	home: () -> (),
	quit: () -> (),
	open: (screen: Id, args: Data) -> (),
	close: (screen: Id) -> (),
	is_open: (screen: Id) -> boolean,
	--- Takes an option, counting from 1, of the seat's offer with this `number`, or of its pending one, if it has that many.
	answer: (option: number, number: number?) -> (),
	--- Sends the rules an order from the seat, which `any_order` hears, even while the match is paused.
	order: (name: string, data: Data) -> (),
	--- Runs the match at this many times its own pace, from 0 to 16.
	set_speed: (times: number) -> (),
	--- Points the camera at an entity, or with nil at the seat's own.
	follow: (entity: Entity?) -> (),
	--- Shows this many times the mode's `view`, from 0.1 to 10.
	set_view: (times: number) -> (),
	--- Where a point of the world is on the canvas.
	project: (point: vector) -> vector?,
	sound: (sound: Id, options: { volume: number?, pitch: number?, pan: number? }?) -> (),
	stop_music: () -> (),
	--- Changes those two `settings`, from 0 to 1.
	set_volumes: (volumes: { volume: number?, music: number? }) -> (),
	--- The names of the buttons that do an action, as the player has bound them.
	buttons: (action: Id) -> { string },
	--- What the player's keyboard or gamepad has printed at a button's place, such as "Z" for "W" on AZERTY. With nil,
	--- the button has its usual name.
	button_label: (button: string) -> string?,
	--- Whether one press turns an action on and the next turns it off.
	is_toggled: (action: Id) -> boolean,
	--- What the player has now chosen for a `Setting`.
	setting: (id: Id) -> Data,
	--- The saved data of the script's own pack, or of one that it needs.
	saved: (key: string, pack: string?) -> Data,
	save: (key: string, value: Data, pack: string?) -> (),
}

declare app: App

--- In the player's language: a `Text`, or the name of any other definition, by its id; a table by language; or just
--- these words. Each `{name}` and each plural in it is filled from `args`.
declare function text(source: any, args: { [string]: any }?): string

--- The same for a widget's `text`, with the tags `[colour=#rrggbb]`, `[/colour]` and `[icon=id]` in `source` obeyed. A
--- string in `args` is never read for tags, but a value may be a `Span` or a list of them.
declare function markup(source: any, args: { [string]: any }?): { Span }

-- Tests. Only files named `*.test.luau` have `test`, beside all that rules have.

--- The match that a case starts in. Every scene can spawn `scene:dummy`, a foe of all with 1000 health that stands still.
export type TestScene = {
	--- Without one, an empty field of 2000 by 2000 with no rules, in which `world.set_tile(at, "#")` builds a wall.
	mode: string?,
	--- 1 unless told.
	seed: number?,
	map: string?,
	character: string?,
	--- Whether a bot fills the first seat, which otherwise stands still.
	bot: boolean?,
	bot_level: string?,
	options: Data,
	--- What the pack has saved before the match.
	saved: { [string]: Data }?,
	--- Several seats in place of one. Each takes `character`, `bot` and `saved` from the scene unless it has its own.
	seats: { { name: string?, character: string?, bot: boolean?, saved: { [string]: Data }? } }?,
	--- Records the match, and fails unless the replay plays the same. The case may then only read and give input.
	verify_replay: boolean?,
	--- Changes to content, as `--set` takes them: `"night:classic.waves=Delete"`.
	set: { string }?,
	--- RON definitions for this case alone, with commas between. Their pack is `scene`.
	defs: string?,
}

export type Test = {
	--- Adds a case, which gets a match of its own. It fails if it raises an error, or if any script does.
	case: ((name: string, run: () -> ()) -> ()) & ((name: string, scene: TestScene, run: () -> ()) -> ()),
	--- Plays one tick, or this many.
	step: (ticks: number?) -> (),
	--- Plays this many seconds.
	play: (seconds: number) -> (),
	--- Plays until `condition` gives something, and returns that. It fails after `seconds`, or 10.
	wait: <T>(condition: () -> T, seconds: number?) -> T,
	--- Sets all that a seat, or the first, says from now on, in place of any bot.
	input: (input: { movement: vector?, destination: vector?, aim: vector?, hold: { Id }? }, seat: Seat?) -> (),
	--- Has a seat, or the first, take an option of its pending offer or of the one with this `number`, and plays a tick.
	answer: (option: number, seat: Seat?, number: number?) -> (),
	--- Has a seat, or the first, send an order, and plays a tick.
	order: (name: string, data: Data, seat: Seat?) -> (),
	--- Draws the screens of a person's seat, or the first person's, in English, and returns their words. Screens run only here,
	--- and in `press` and `type`.
	draw: (seat: Seat?) -> { string },
	--- Presses the topmost button or field that shows these words. If that answers an offer or sends an order, a tick is
	--- played. Leaving or restarting the match is not carried out.
	press: (label: string, seat: Seat?) -> (),
	--- Types into the field that has the keyboard, with "\n" for Enter, "\t" for Tab and "\b" for Backspace. What follows is
	--- as for `press`.
	type: (keys: string, seat: Seat?) -> (),
	--- How often scripts have shown an `Effect` or a `Sound`.
	shown: (id: Id) -> number,
	--- Has bots play whole matches of the scene (100, of up to an hour), and fails if a metric's mean leaves its band:
	--- `{ win = { 0.4, 0.6 } }`. Returns every metric, with its 95% interval.
	balance: (
		bands: { [string]: { number } },
		runs: number?,
		seconds: number?
	) -> { [string]: { mean: number, low: number, high: number } },
	--- Tables are compared by what they hold.
	equal: (actual: any, expected: any) -> (),
	--- For numbers and vectors. `within` is 0.001 unless told.
	near: (actual: number | vector, expected: number | vector, within: number?) -> (),
}

declare test: Test
