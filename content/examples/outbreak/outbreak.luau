--!strict
-- It runs beside the arena's own rules. The metric "last_human" is the winner's seat, counting from 1.

local grant = require("@scripts/grants")
local hunt = require("@arena/rules/hunt")

local outbreak = {}

function outbreak.signal(self: Entity, name: string, event: any)
	if name == "kill" then
		self:after(self.params.after, "rise", { seat = event.victim.seat, at = event.at })
	elseif name == "last_man" then
		world.set_metric("last_human", table.find(world.seats, event.seat) or 0)
		self:after(0, "crown")
	end
end

function outbreak.rise(self: Entity, grave: { seat: Seat, at: vector })
	local ghoul = world.spawn(self.params.returns_as, { at = grave.at, team = "killer" })
	grant(self, ghoul, self.def.params.kits.killer)
	-- Control and the camera both go with the seat.
	grave.seat.entity = ghoul

	local roster: { hunt.Member } = self:get("roster")
	for _, member in roster do
		if member.seat == grave.seat then
			member.entity, member.character, member.team = ghoul, ghoul.id, "killer"
		end
	end
	self:set("roster", roster)
end

function outbreak.crown(self: Entity)
	self:send("decide", "survivors")
end

return outbreak
