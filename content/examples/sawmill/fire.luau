--!strict
-- Each burning tile is a timer, so a map at peace costs nothing.

local FIRE, SMOKE, BARE = "f", "s", " "
local SIDES = { vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1) }

type Blaze = { at: vector, out: number }

local fire = {}

function fire.start(self: Attachment)
	local at = self.params.at
	self:after(self.params.delay, "ignite", vec(at[1], at[2]))
end

function fire.ignite(self: Attachment, at: vector)
	world.set_tile(at, FIRE)
	self:after(self.params.beat, "burn", { at = at, out = world.time + self.params.burns })
end

function fire.burn(self: Attachment, blaze: Blaze)
	local params, at = self.params, blaze.at
	for _, victim in world.find({ at = at, radius = world.tile_size / 4, tag = "fighter" }) do
		victim:hurt(params.damage)
	end
	for _, side in SIDES do
		local beside = at + side * world.tile_size
		local odds = params.fuel[world.tile(beside)]
		if odds and random.chance(odds) then
			fire.ignite(self, beside)
		end
	end
	if world.time < blaze.out then
		self:after(params.beat, "burn", blaze)
	else
		world.set_tile(at, SMOKE)
		self:after(params.smokes, "clear", at)
	end
end

function fire.clear(_self: Attachment, at: vector)
	world.set_tile(at, BARE)
end

return fire
