--!strict
-- Uses any character's abilities by their `hint`. The game's bot says which purposes it has now, and for whom.
--
-- A hint's `aim` is "target"; "lead", where a shot at the ability's `speed` would meet it; "away" from it; "ahead",
-- the way that the bot is going; or left out. Its `range`, or else the ability's, is measured to the target's edge.

export type Style = {
	--- The odds of letting a chance go by, at each think.
	hesitation: number,
	--- Radians by which its aim can be out.
	sloppiness: number,
}

--- A Sighting is one.
export type Target = { entity: Entity, at: vector, velocity: vector?, closing: number? }

export type Purposes = { [string]: Target? }

local vectors = require("../vectors")

local abilities = {}

local function aim(body: Entity, ability: Attachment, target: Target, style: Style): vector?
	local how, from, velocity = ability.def.hint.aim, body.pos, target.velocity or vector.zero
	local way: vector
	if how == "target" then
		way = target.at + velocity * (ability.winding or ability.windup) - from
	elseif how == "lead" then
		local flight = vectors.distance(from, target.at) / ability.speed
		way = target.at + velocity * ((ability.winding or ability.windup) + flight) - from
	elseif how == "away" then
		way = from - target.at
	elseif how == "ahead" then
		way = (body.waypoints[1] or from * 2 - target.at) - from
	else
		return nil
	end
	way = if way == vector.zero then body.facing else way
	return from + vectors.turn(way, random.number(-style.sloppiness, style.sloppiness))
end

local function reaches(body: Entity, ability: Attachment, target: Target): boolean
	local gap = vectors.distance(body.pos, target.at) - target.entity.radius - (target.closing or 0) * ability.windup
	return gap <= (ability.def.hint.range or ability.range)
end

--- The first ability that is ready, and whose purpose `wanted` accepts.
local function first_ready(body: Entity, wanted: (Attachment, string) -> boolean): Attachment?
	for _, ability in body:attachments() do
		local def = ability.def
		if def.hint and def.action and ability.cooling == 0 and wanted(ability, def.hint.purpose) then
			return ability
		end
	end
	return nil
end

--- Whether `body` has an ability ready for `purpose`.
function abilities.can(body: Entity, purpose: string): boolean
	return first_ready(body, function(_, its)
		return its == purpose
	end) ~= nil
end

--- Presses at most one ability, and keeps one that is winding up on target. Call it at every think.
function abilities.use(seat: Seat, body: Entity, style: Style, purposes: Purposes)
	local state = seat.state
	local last: Attachment? = state.ability
	if last then
		seat:hold(state.action, false)
		if last.winding then
			local target = purposes[last.def.hint.purpose]
			if target then
				seat.aim = aim(body, last, target, style)
			end
			return
		end
		seat.aim, state.ability = nil, nil
	end
	if next(purposes) == nil then
		return
	end
	local ability = first_ready(body, function(it, purpose)
		local target = purposes[purpose]
		return target ~= nil and reaches(body, it, target)
	end)
	if ability and not random.chance(style.hesitation) then
		state.ability, state.action = ability, ability.def.action
		seat.aim = aim(body, ability, purposes[ability.def.hint.purpose] :: Target, style)
		seat:hold(state.action, true)
	end
end

return abilities
