--!strict
-- Lets the players in, with some company. A screen can't change the world, so it dresses its player with the order
-- "arena:wear", whose data is the id of a character.

local lobby = {}

-- The room is bright, and the lanterns of a hunt would wash it out.
local NO_LANTERN = { intensity = 0 }

function lobby.start(self: Entity)
	local params = self.params
	local visitor: Entity
	for _, seat in world.seats do
		visitor = world.spawn(seat.character :: string, { at = vec(params.entrance[1], params.entrance[2]) })
		seat.entity = visitor
		visitor:set_look("light", NO_LANTERN)
	end
	for index, character in content.list({ kind = "Character", tag = "survivor" }) do
		if index <= params.guests then
			local guest = world.spawn(params.guest, { at = random.spot(visitor, world.size.y / 3) })
			guest.look = character.id
			guest:set_look("light", NO_LANTERN)
			self:every(params.stroll * random.number(0.7, 1.3), "stroll", guest)
		end
	end
end

function lobby.any_order(self: Entity, seat: Seat, name: string, data: Data)
	if name ~= "arena:wear" or not seat.entity then
		return
	end
	for _, character in content.list({ kind = "Character" }) do
		if character.id == data then
			lobby.wear(self, seat, character.id)
		end
	end
end

function lobby.wear(_self: Entity, seat: Seat, character: string)
	(seat.entity :: Entity).look = character
end

function lobby.stroll(self: Entity, guest: Entity)
	guest:go_to(random.spot(guest, guest.speed * self.params.stroll) or guest.pos)
end

return lobby
