--!strict
-- Changing the tile is all it takes: bodies and routes follow the legend.

local pallet = {}

local function killer_at(self: Entity): Entity?
	for _, fighter in world.find({ tag = "fighter", radius = self.range }) do
		if fighter.team == "killer" then
			return fighter
		end
	end
	return nil
end

function pallet.work(self: Entity)
	if self.state.battered then
		return
	end
	local killer = killer_at(self)
	if killer then
		killer:attach("arena:stunned", { duration = self.params.stuns })
	end
	self.state.battered = 0
	world.set_tile(self.pos, self.params.dropped)
	world.show("splinters", { at = self.pos })
	self:every(self.params.every, "batter")
end

function pallet.batter(self: Entity)
	local killer = killer_at(self)
	if killer and not killer:is("helpless") then
		self.state.battered += self.params.every
	end
	if self.state.battered >= self.params.breaks then
		world.set_tile(self.pos, " ")
		world.show("splinters", { at = self.pos })
		self:remove()
	end
end

return pallet
