--!strict
-- Uses any character's abilities by their `hint`. The game's bot says which purposes it has now, and for whom.
--
-- A hint's `aim` is "target"; "lead", where a shot at the ability's `speed` would meet it; "away" from it; "ahead",
-- the way that the bot is going; or left out. Its `range`, or else the ability's, is measured to the target's edge.

local senses = require("./senses")
local vectors = require("../vectors")

export type Style = {
	--- The odds of letting a chance go by, at each think.
	hesitation: number,
	--- Radians by which its aim can be out.
	sloppiness: number,
	--- How much too soon it can start a windup, in pixels.
	haste: number,
}

--- A Sighting is one.
export type Target = { entity: Entity, at: vector, velocity: vector?, closing: number? }

export type Purposes = { [string]: Target? }

type Bot = senses.Bot

--- An ability with a hint. It is not asked about again before `due`.
export type Tool = {
	ability: Attachment,
	action: string,
	purpose: string,
	aim: string?,
	range: number,
	windup: number,
	due: number,
}

--- Seconds for which it trusts its list of what it carries.
local STOCKTAKE = 5

local abilities = {}

local function tools(me: Bot): { Tool }
	if me.now >= (me.stocktake or 0) or me.stocked ~= me.body then
		me.tools, me.stocktake, me.stocked = {}, me.now + STOCKTAKE, me.body
		for _, ability in me.body:attachments() do
			local def = ability.def
			local hint = def.action and def.hint
			if hint then
				table.insert(me.tools, {
					ability = ability,
					action = def.action,
					purpose = hint.purpose,
					aim = hint.aim,
					range = hint.range or ability.range,
					windup = ability.windup,
					due = 0,
				})
			end
		end
	end
	return me.tools
end

local function is_ready(me: Bot, tool: Tool): boolean
	if me.now > tool.due then
		tool.due = me.now + tool.ability.cooling
	end
	return me.now == tool.due and tool.ability.alive
end

local function aim(me: Bot, tool: Tool, target: Target, style: Style): vector?
	local how, from, velocity = tool.aim, me.at, target.velocity or vector.zero
	local way: vector
	if how == "target" or how == "lead" then
		local speed = tool.ability.speed
		local flight = if how == "lead" and speed > 0 then vectors.distance(from, target.at) / speed else 0
		way = target.at + velocity * ((tool.ability.winding or tool.windup) + flight) - from
	elseif how == "away" then
		way = from - target.at
	elseif how == "ahead" then
		way = (me.body.waypoints[1] or from * 2 - target.at) - from
	else
		return nil
	end
	way = if way == vector.zero then me.body.facing else way
	return from + vectors.turn(way, random.number(-style.sloppiness, style.sloppiness))
end

local function reaches(me: Bot, tool: Tool, target: Target, style: Style): boolean
	local gap = vectors.distance(me.at, target.at)
		- target.entity.radius
		- (target.closing or 0) * tool.windup
		- tool.range
	return gap <= 0 or tool.windup > 0 and gap < style.haste and gap < random.number(style.haste)
end

--- Whether it has an ability ready for `purpose`.
function abilities.can(me: Bot, purpose: string): boolean
	for _, tool in tools(me) do
		if tool.purpose == purpose and is_ready(me, tool) then
			return true
		end
	end
	return false
end

--- Presses a button until the next `use`, aiming at a point if there is one.
function abilities.tap(me: Bot, action: string, at: vector?)
	me.tapped, me.seat.aim = action, at
	me.seat:hold(action, true)
end

--- Presses at most one ability, and keeps one that is winding up on target. Call it at every think, and think again
--- soon for as long as `me.tapped`.
function abilities.use(me: Bot, style: Style, purposes: Purposes)
	if me.tapped then
		me.seat:hold(me.tapped, false)
		local last: Tool? = me.tool
		if last and last.ability.winding then
			local target = purposes[last.purpose]
			if target then
				me.seat.aim = aim(me, last, target, style)
			end
			return
		end
		me.seat.aim, me.tapped, me.tool = nil, nil, nil
	end
	if next(purposes) == nil then
		return
	end
	for _, tool in tools(me) do
		local target = purposes[tool.purpose]
		if target and is_ready(me, tool) and reaches(me, tool, target, style) then
			if not random.chance(style.hesitation) then
				me.tool = tool
				abilities.tap(me, tool.action, aim(me, tool, target, style))
			end
			return
		end
	end
end

return abilities
