--!strict
-- A seat can hold several offers at once, from rules that know nothing of each other. So a screen or a bot looks for
-- the kind that it understands, and answers by that offer's `number`.

local offers = {}

--- The seat's oldest unanswered offer of any of these kinds.
function offers.find(seat: Seat, ...: string): Offer?
	local kinds = { ... }
	for _, offer in seat.offers do
		if table.find(kinds, offer.kind) then
			return offer
		end
	end
	return nil
end

return offers
