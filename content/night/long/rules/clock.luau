--!strict
-- The start and the end of a run. Just before the end it sends the signal "ending", with the outcome.

local run = require("../run")

local clock = {}

local function finish(outcome: string)
	if not world.outcome then
		world.signal("ending", outcome)
		world.finish(outcome)
	end
end

function clock.start(self: Entity)
	local seat, options = world.seats[1], world.options
	local def = content.get(seat.character :: string)
	local hero = world.spawn(def, { at = world.size / 2, team = def.team or self.params.team })
	if not (def.behaviours and def.behaviours.vitals) then
		hero:attach("makeshift_hero")
	end
	seat.entity = hero
	self:set("hero", hero)
	self:set("span", options.span or self.params.span)
	self:set("tier", options.tier or self.params.tier)
	hero:attach(self:get("tier"))
	self:every(1, "check")
end

-- Timers run after a tick's deaths, so dying as the sun rises is a loss.
function clock.check(self: Entity)
	local seconds = run.span().seconds
	if seconds and world.time >= seconds and not world.outcome then
		run.earn(self.params.dawn_gold)
		world.set_metric("wins", 1)
		world.set_metric(`wins.{self:get("tier")}`, 1)
		finish("win")
	end
end

function clock.signal(_self: Entity, name: string)
	if name == "fallen" then
		finish("loss")
	end
end

return clock
