--!strict
-- Tells the team something. What it says depends on where its carrier aims and what it sees:
--
--   at a teammate's ping   "on my way", which is added to that ping's "answers"
--   a foe in view          `danger` where the foe is; or with health under the share `hurt`, `help`
--   at an objective        `objective`
--   at itself, hurt        `help`
--   anywhere else          `gather`
--
-- A ping is an entity that only the team sees, whose `owner` made it. It has "about": the foe, the objective or whoever
-- needs help. The match has the latest as "ping". params: those four ids, `hurt`, and `snap`, how near the aim must be.

local ping = {}

local function acknowledge(self: Attachment, point: vector): boolean
	local owner = self.owner
	local others: Query = { at = point, radius = self.params.snap, layer = "shot", side = "allies", tag = "ping" }
	for _, other in world.find(others) do
		local answers: { Entity } = other:get("answers") or {}
		if other.owner ~= owner and not table.find(answers, owner) and not other:is("danger") then
			table.insert(answers, owner)
			other:set("answers", answers)
			world.show("ping_answered", { at = owner.pos, team = self.team })
			world.add_metric("pings_answered", 1)
			return true
		end
	end
	return false
end

--- The id of the ping to make, and what it is about.
local function interpret(self: Attachment, point: vector): (string, Entity?)
	local owner, params = self.owner, self.params
	local hurt = owner.hp < owner.max_hp * params.hurt
	for _, foe in world.find({ side = "foes", tag = "fighter", radius = owner.sight, seen = true }) do
		if not foe:is("disguised") then
			return if hurt then params.help else params.danger, if hurt then owner else foe
		end
	end
	local objective = world.nearest({ at = point, tag = "objective", radius = params.snap })
	if objective then
		return params.objective, objective
	elseif hurt and vector.magnitude(point - owner.pos) < params.snap then
		return params.help, owner
	end
	return params.gather, nil
end

function ping.cast(self: Attachment)
	local owner, seat = self.owner, self.seat
	local point = seat and seat.aim or owner.pos
	if acknowledge(self, point) then
		return
	end
	local id, about = interpret(self, point)
	for _, old in world.find({ layer = "shot", side = "allies", tag = "ping" }) do
		if old.owner == owner or about and old:get("about") == about then
			old:remove()
		end
	end
	local at = if about then about.pos else world.free_spot(point, owner.radius)
	local made = self:spawn(id, { at = at, set = { about = about, answers = {} } })
	made.visibility = "allies"
	world.match:set("ping", made)
	world.add_metric("pings", 1)
end

return ping
