-- What the other files share. It has no cases of its own.

local api = {}

api.MIDDLE = vec(500, 500)

-- Adds a case in the mode `field`. It may first be given RON definitions of its own, or a whole scene.
function api.case(name: string, scene: any, run: any)
	if run == nil then
		scene, run = {}, scene
	elseif type(scene) == "string" then
		scene = { defs = scene }
	end
	scene.mode = scene.mode or "field"
	test.case(name, scene, run)
end

-- The point that lies `x` to the right of the middle of the map, and `y` below it.
function api.at(x: number, y: number?): vector
	return api.MIDDLE + vec(x, y or 0)
end

function api.spawn(id: string, x: number?, y: number?): Entity
	return world.spawn(id, { at = api.at(x or 0, y) })
end

-- Spawns a hero whom the first seat controls.
function api.player(): Entity
	local hero = api.spawn("hero")
	world.seats[1].entity = hero
	return hero
end

-- Calls `run` whenever `handler` is called on `who`, which is a thing, an id or a tag. Its answer is the handler's.
function api.on(who: any, handler: string, run: (...any) -> any)
	local reactions = world.match.state
	reactions[handler] = reactions[handler] or {}
	table.insert(reactions[handler], { who = who, run = run })
end

function api.refuse(who: any, handler: string)
	api.on(who, handler, function()
		return false
	end)
end

function api.remove_in(thing: Thing, handler: string)
	api.on(thing, handler, function(self)
		self:remove()
	end)
end

-- Returns a list that gains, for each call of `handler`, the arguments that followed `self`.
function api.calls(who: any, handler: string): { { any } }
	local calls = {}
	api.on(who, handler, function(_, ...)
		table.insert(calls, { ... })
	end)
	return calls
end

-- Returns a list that gains a line such as "hero damaged" whenever one of `handlers` is called on one of `things`.
function api.journal(things: { [string]: any }, handlers: { string }): { string }
	local lines = {}
	for name, who in things do
		for _, handler in handlers do
			api.on(who, handler, function()
				table.insert(lines, `{name} {handler}`)
			end)
		end
	end
	return lines
end

-- Calls `run` from within the script of `thing`, which it is given as `self`.
function api.as(thing: Thing, run: (any) -> ())
	world.match.state.errand = run
	thing:send("run_errand")
	assert(world.match.state.errand == nil, "that thing does not run the probe")
end

-- Fails unless `run` raises an error that holds these words.
function api.raises(words: string, run: () -> any)
	local succeeded, problem = pcall(run)
	if succeeded then
		error(`expected an error about "{words}", but there was none`, 2)
	elseif not string.find(tostring(problem), words, 1, true) then
		error(`expected an error about "{words}", but got: {problem}`, 2)
	end
end

-- Fails if `write` is ignored: it must raise an error, or else `took_effect` must hold afterwards.
function api.heeds(write: () -> (), took_effect: () -> any)
	if pcall(write) and not took_effect() then
		error("the write had no effect, and raised no error", 2)
	end
end

local function remotely(key: string, steps: { any }, set_off: () -> ()): { any }
	local orders = api.calls(world.match, "any_order")
	world.match:set(key, steps)
	set_off()
	world.match:set(key, nil)
	for _, order in orders do
		if order[2] == "api:results" then
			return order[3]
		end
	end
	error("the steps were not carried out", 3)
end

-- Has the bot `puppet` take these steps in one `think`, and returns a `{ value }` or an `{ error }` for each.
-- remote.luau says what a step is.
function api.as_bot(steps: { any }): { any }
	return remotely("bot steps", steps, test.step)
end

-- The same for a screen, in one `press`.
function api.as_screen(steps: { any }): { any }
	return remotely("screen steps", steps, function()
		test.press("Run")
	end)
end

return api
