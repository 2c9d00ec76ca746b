-- What a screen can read and ask for.

local api = require("./support.test")

local function shows(words: string): boolean
	return table.find(test.draw(), words) ~= nil
end

local function value_of(step: any): any
	local result = api.as_screen({ step })[1]
	assert(not result.error, result.error)
	return result.value
end

local function check_errors(steps: { any })
	for at, result in api.as_screen(steps) do
		assert(result.error, `step {at} was let through`)
	end
end

api.case("a screen starts once, and has its params, state and age", function()
	test.draw()
	test.play(0.5)
	test.near(value_of({ get = "self.age" }), 0.5)
	test.equal({ value_of({ get = "self.state.starts" }), value_of({ get = "self.params.mood" }) }, { 1, "calm" })
end)

api.case("a screen opens with its args, keeps its state while it is open, and closes", function()
	local is_open = { call = "app.is_open", with = { "note" } }
	test.equal(value_of(is_open), false)
	value_of({ call = "app.open", with = { "note", { words = "Welcome" } } })
	test.press("Count")
	test.equal({ shows("Welcome"), shows("1 presses"), value_of(is_open) }, { true, true, true })
	value_of({ call = "app.close", with = { "note" } })
	test.equal(shows("Welcome"), false)
	value_of({ call = "app.open", with = { "note" } })
	test.equal(shows("0 presses"), true)
end)

api.case("opening a screen that is open gives it the new args or is an error", function()
	value_of({ call = "app.open", with = { "note", { words = "First" } } })
	local result = api.as_screen({ { call = "app.open", with = { "note", { words = "Second" } } } })[1]
	assert(result.error or shows("Second"), "the args were ignored")
end)

api.case("a disabled button does nothing", function()
	value_of({ call = "app.open", with = { "note" } })
	pcall(test.press, "Disabled")
	test.equal(shows("0 presses"), true)
end)

api.case("a widget takes every field of the reference, and skips children that are false or nil", function()
	local widget: any = {
		{ text = "One", size = 16, bold = true, shadow = "#000000", colour = "#ffffff80", align = "centre" },
		false,
		[4] = { text = "Two", anchor = "top_left", world = api.spawn("hero"), x = 1, y = 1 },
		[5] = { sprite = "dot", frame = 1, value = 0.5, step = 0.1, sound = "ping", shortcut = "fire", touch = "fire" },
		[6] = { shape = "diamond", sweep = -0.5, angle = 1, corner = 2, line = 1, opacity = 0.5, scale = 2, grow = 1 },
		[7] = { id = "last", width = 9, height = 9, justify = "end", focused = { fill = "#ffffff", lift = 2 } },
	}
	for _, name in { "row", "wrap", "scroll", "clip", "disabled", "autofocus" } do
		widget[7][name] = true
	end
	for _, name in { "gap", "padding", "padding_x" } do
		widget[7][name] = 1
	end
	for _, name in { "fill", "fade", "outline", "glow", "vignette" } do
		widget[7][name] = "#102030"
	end
	world.match:set("widget", widget)
	test.equal({ shows("One"), shows("Two") }, { true, true })
end)

api.case("text takes a Text, a table by language or just words, and fills in its args", function()
	test.equal(value_of({ call = "text", with = { "greeting", { name = "Ann" } } }), "Hello, Ann")
	test.equal(value_of({ call = "text", with = { { en = "{n} bats", fr = "{n}" }, { n = 3 } } }), "3 bats")
	test.equal(value_of({ call = "text", with = { "Just words" } }), "Just words")
end)

api.case("text gives the name of any other definition", [[Prop(id: "well", name: "Old Well")]], function()
	test.equal(value_of({ call = "text", with = { "scene:well" } }), "Old Well")
end)

api.case("app tells of the seat, the canvas and the settings", function()
	test.equal(value_of({ get = "app.seat" }), world.seats[1])
	local size = value_of({ get = "app.size" })
	assert(size.x >= 960 and size.y >= 720)
	assert(string.match(value_of({ get = "app.date" }), "^%d%d%d%d%-%d%d%-%d%d$"))
	test.equal(value_of({ get = "app.settings.language" }), "en")
	test.equal(value_of({ call = "app.setting", with = { "gore" } }), true)
	test.equal(value_of({ call = "app.buttons", with = { "base:toggle_mute" } }), { "M" })
	test.equal(value_of({ call = "app.is_toggled", with = { "fire" } }), false)
end)

api.case("set_volumes changes the settings", function()
	value_of({ call = "app.set_volumes", with = { { volume = 0.25, music = 7 } } })
	local settings = value_of({ get = "app.settings" })
	test.equal({ settings.volume, settings.music }, { 0.25, 1 })
end)

api.case("a write to app.settings takes effect or is an error", function()
	local result = api.as_screen({ { set = "app.settings.volume", to = 0.25 } })[1]
	assert(result.error or value_of({ get = "app.settings.volume" }) == 0.25, "the write was ignored")
end)

api.case("set_view and follow move what project gives", function()
	local hero, rock = api.player(), api.spawn("rock", 200)
	local function project(entity: Entity): vector
		return value_of({ call = "app.project", with = { entity.pos } })
	end
	local apart = project(rock).x - project(hero).x
	value_of({ call = "app.set_view", with = { 0.25 } })
	test.near(project(rock).x - project(hero).x, apart * 4, 1)
	value_of({ call = "app.follow", with = { rock } })
	test.near(project(rock), value_of({ get = "app.size" }) / 2, 1)
end)

api.case("what a screen saves reads back at once and later", function()
	local saved = { call = "app.saved", with = { "coins" } }
	test.equal(api.as_screen({ { call = "app.save", with = { "coins", 5 } }, saved })[2].value, 5)
	test.equal(value_of(saved), 5)
end)

local function offer_twice(): { any }
	local taken = {}
	api.on(world.match, "chosen", function(_, _, option)
		table.insert(taken, option)
	end)
	api.as(world.match, function()
		world.seats[1]:offer("chosen", { options = { "a", "b" } })
		world.seats[1]:offer("chosen", { options = { "c", "d" } })
	end)
	return taken
end

api.case("a screen answers the pending offer, or one by its number", function()
	local taken = offer_twice()
	value_of({ call = "app.answer", with = { 1, 2 } })
	value_of({ call = "app.answer", with = { 2 } })
	test.equal(taken, { "c", "b" })
end)

api.case("a screen's answers to two offers in one press both count", function()
	local taken = offer_twice()
	api.as_screen({ { call = "app.answer", with = { 1, 1 } }, { call = "app.answer", with = { 1, 2 } } })
	test.step(2)
	test.equal(taken, { "a", "c" })
end)

api.case("a screen's answer of option 0 is an error", function()
	offer_twice()
	check_errors({ { call = "app.answer", with = { 0 } } })
end)

api.case("a screen's orders are heard 16 to a tick, and the rest wait their turn", function()
	local orders, steps = api.calls(world.match, "any_order"), {}
	for at = 1, 20 do
		steps[at] = { call = "app.order", with = { "api:count", at } }
	end
	world.match:set("screen steps", steps)
	test.press("Run")
	test.equal(#orders, 16)
	test.step()
	test.equal(orders[20], { world.seats[1], "api:count", 20 })
end)

api.case("a screen can't change the world, its seat's input or app", function()
	api.player()
	check_errors({
		{ set = "app.seat.entity.hp", to = 1 },
		{ set = "app.seat.movement", to = vec(1, 0) },
		{ call = "app.seat:save", with = { "coins", 1 } },
		{ call = "world.set_metric", with = { "score", 1 } },
		{ set = "app.time", to = 1 },
		{ get = "app.tiem" },
	})
end)

api.case("an id of the wrong kind or an unknown option is an error", function()
	check_errors({
		{ call = "app.open", with = { "hero" } },
		{ call = "app.close", with = { "hero" } },
		{ call = "app.play", with = { "hero" } },
		{ call = "app.play", with = { "field", { character = "gun" } } },
		{ call = "app.play", with = { "field", { oddity = 1 } } },
		{ call = "app.sound", with = { "spark" } },
		{ call = "app.sound", with = { "ping", { oddity = 1 } } },
		{ call = "app.set_volumes", with = { { oddity = 1 } } },
		{ call = "app.buttons", with = { "hero" } },
		{ call = "app.setting", with = { "hero" } },
		{ call = "app.resume", with = { "none" } },
	})
end)

api.case("is_open of what is not a screen is an error", function()
	check_errors({ { call = "app.is_open", with = { "hero" } } })
end)

api.case("a number reads as it was written", 'Weapon(id: "quick", cooldown: 0.3)', function()
	local numbers = { content.stat("scene:quick", "cooldown"), 0.1 + 0.2, vec(0.3, 0).x, 1048576.125 }
	local words = {}
	for at, number in numbers do
		words[at] = value_of({ call = "text", with = { "{n}", { n = number } } })
	end
	test.equal(words, { "0.3", "0.3", "0.3", "1048576.125" })
	test.equal(api.spawn("hero"):attach("scene:quick").cooldown, 0.3)
end)
