--!strict
-- Gems are coins, kept in the metric "coins". The last option of the offer leaves the shop.

local lists = require("@scripts/lists")

export type Ware = { card: string, weapon: string?, level: number?, price: number }

local shop = {}

local function serve(seat: Seat, wares: { Ware })
	seat:offer("buy", { kind = "shop", options = wares, pauses = true })
end

function shop.signal(self: Entity, name: string, gain: { amount: number })
	if name == "xp" then
		world.add_metric("coins", gain.amount)
	elseif name == "interval" then
		local params, seat = self.params, world.seats[1]
		local wares: { Ware } = {}
		for index, def in lists.shuffle(content.list({ tag = params.pool }), random.offers) do
			if index <= params.wares then
				local owned = (seat.entity :: Entity):attachment(def.id)
				local level = if owned then owned.level else 0
				local price = math.round(params.price * (1 + params.inflation * level))
				table.insert(wares, { card = "weapon", weapon = def.id, level = level + 1, price = price })
			end
		end
		table.insert(wares, { card = "heal", price = params.price })
		table.insert(wares, { card = "leave", price = 0 })
		self.state.wares = wares
		serve(seat, wares)
	end
end

-- Asking for what is too dear leaves the shop too, so that no bot can haggle for ever.
function shop.buy(self: Entity, seat: Seat, ware: Ware)
	if ware.card == "leave" or ware.price > world.metric("coins") then
		return
	end
	world.add_metric("coins", -ware.price)
	local player = seat.entity :: Entity
	if ware.weapon then
		local bought = player:attachment(ware.weapon) or player:attach(ware.weapon) :: Attachment
		bought.level = ware.level :: number
	else
		player:heal(self.params.heal)
	end
	local wares: { Ware } = self.state.wares
	for index, other in wares do
		if other.card == ware.card and other.weapon == ware.weapon then
			table.remove(wares, index)
			break
		end
	end
	serve(seat, wares)
end

return shop
