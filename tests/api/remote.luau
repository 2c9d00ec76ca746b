-- A bot and a screen, which a case can't reach into. Each carries out the steps that the case has `set` on the match,
-- and reports with an order what each one gave.
--
-- A step is `{ get = "self.aim" }`, `{ set = "self.aim", to = value }` or `{ call = "self:hold", with = { … } }`. Its
-- path starts from `self`, `world`, `app`, `random`, `text`, or `it`, which is what the step before gave.

local remote = {}

local function take_step(roots: any, step: any): any
	local path = step.get or step.set or step.call
	local names = string.split((string.gsub(path, ":", ".")), ".")
	local last = table.remove(names)
	local holder = roots
	for _, name in names do
		holder = holder[name]
	end
	if step.get then
		return holder[last]
	elseif step.set then
		holder[last] = step.to
		return nil
	elseif string.find(path, ":") then
		return holder[last](holder, table.unpack(step.with or {}))
	end
	return holder[last](table.unpack(step.with or {}))
end

local function take_steps(roots: any, steps: { any }): { any }
	local results = {}
	for _, step in steps do
		local succeeded, value = pcall(take_step, roots, step)
		roots.it = value
		table.insert(results, if succeeded then { value = value } else { error = tostring(value) })
	end
	return results
end

function remote.start(self: any)
	self.state.starts = (self.state.starts or 0) + 1
end

function remote.think(self: Seat)
	self.state.thoughts = (self.state.thoughts or 0) + 1
	local steps = world.match:get("bot steps")
	if steps then
		self:order("api:results", take_steps({ self = self, world = world, random = random }, steps))
	end
end

function remote.draw(self: Screen): Widget
	local function run()
		local roots = { self = self, world = world, random = random, app = app, text = text }
		app.order("api:results", take_steps(roots, world.match:get("screen steps")))
	end
	return { { text = "Run", press = run }, world.match:get("widget") }
end

return remote
