--!strict
-- A person whose fighter has died can take over any bot of their side. The standing offer "take_over" lists the bodies.
-- It sends the signal "taken_over", with the seat. The roster still pairs each seat with the body that it began in.

local hunt = require("./hunt")

local takeover = {}

function takeover.signal(self: Entity, name: string)
	if name == "kill" then
		-- A tick later, when the dead have left their seats.
		self:after(0, "renew")
	end
end

function takeover.renew(self: Entity)
	local roster: { hunt.Member } = self:get("roster")
	for _, fallen in roster do
		local seat, bodies = fallen.seat, {}
		seat:withdraw("take_over")
		if seat.bot or seat.entity then
			continue
		end
		for _, member in roster do
			local driver = member.entity.seat
			if member.team == fallen.team and driver and driver.bot then
				table.insert(bodies, member.entity)
			end
		end
		seat:offer("take_over", { options = bodies })
	end
end

function takeover.take_over(self: Entity, seat: Seat, body: Entity)
	local bot = body.seat
	if bot and not seat.entity then
		seat.entity = body
		-- Or it would sprint on for as long as the person left that key alone.
		for _, ability in body:attachments() do
			local action = ability.def.action
			if action and bot:holds(action) and not seat:holds(action) then
				ability:send("release")
			end
		end
		world.show("taken_over", { at = body.pos, team = body.team })
		world.add_metric("takeovers", 1)
		world.signal("taken_over", seat)
	end
	takeover.renew(self)
end

return takeover
