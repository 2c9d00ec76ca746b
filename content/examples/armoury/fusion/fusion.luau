--!strict
-- Bosses drop chests, in which weapons fuse. The cards are shaped like Classic's, so its screen and its bot take them.

local vectors = require("@scripts/vectors")

type Card = { card: string, weapon: string?, fusion: string?, amount: number? }

local fusion = {}

local function is_ready(player: Entity, recipe: Def): boolean
	for _, id in recipe.parts do
		local part = player:attachment(id)
		if not part or part.level < recipe.level then
			return false
		end
	end
	return true
end

function fusion.any_died(self: Entity, hit: Hit)
	if hit.victim:is(self.params.dropped_by) then
		world.spawn("chest", { at = vectors.inside(hit.victim.pos, content.stat("chest", "radius")) })
	end
end

function fusion.open_chest(self: Entity, player: Entity)
	local cards: { Card } = {}
	for _, recipe in content.list({ kind = "Fusion" }) do
		if is_ready(player, recipe) then
			table.insert(cards, { card = "weapon", weapon = recipe.makes, fusion = recipe.id })
		end
	end
	table.insert(cards, { card = "heal", amount = self.params.heal })
	if player.seat then
		player.seat:offer("take", { kind = "level_up", options = cards, pauses = true })
	end
end

function fusion.take(self: Entity, seat: Seat, card: Card)
	local player = seat.entity :: Entity
	if not card.fusion then
		player:heal(card.amount :: number)
		return
	end
	local recipe = content.get(card.fusion)
	for _, id in recipe.parts do
		self.state[id] = "fused"
		(player:attachment(id) :: Attachment):remove()
	end
	player:attach(recipe.makes)
	seat:save("fusions", (seat:saved("fusions") or 0) + 1)
end

-- What has been fused is not dealt again as a new weapon.
function fusion.before_offer(self: Entity, _seat: Seat, offer: { kind: string, options: { Card } })
	for index = #offer.options, 1, -1 do
		if offer.kind == "level_up" and self.state[offer.options[index].weapon or ""] then
			table.remove(offer.options, index)
		end
	end
end

return fusion
