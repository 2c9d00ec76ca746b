--!strict
-- Lets the player in, with some company. A screen can't change the world, so it dresses the player by answering the
-- standing offer "wear", whose options are the ids of characters.

local lobby = {}

local function offer_looks(seat: Seat)
	local ids = {}
	for _, character in content.list({ kind = "Character" }) do
		table.insert(ids, character.id)
	end
	seat:offer("wear", { options = ids })
end

function lobby.start(self: Entity)
	local params, seat = self.params, world.seats[1]
	local visitor = world.spawn(seat.character :: string, { at = vec(params.entrance[1], params.entrance[2]) })
	seat.entity = visitor
	offer_looks(seat)
	for index, character in content.list({ kind = "Character", tag = "survivor" }) do
		if index <= params.guests then
			local guest = world.spawn(params.guest, { at = random.spot(visitor, world.size.y / 3) })
			guest.look = character.id
			self:every(params.stroll * random.number(0.7, 1.3), "stroll", guest)
		end
	end
end

function lobby.wear(_self: Entity, seat: Seat, character: string)
	(seat.entity :: Entity).look = character
	offer_looks(seat)
end

function lobby.stroll(self: Entity, guest: Entity)
	guest:go_to(random.spot(guest, guest.speed * self.params.stroll) or guest.pos)
end

return lobby
