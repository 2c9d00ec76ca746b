--!strict
-- It sets on itself "rounds", and "drawn", the time at which the trigger went down, for the HUD. The HUD's button
-- sends the order "armoury:reload".

local revolver = {}

local function begin_reload(self: Attachment)
	self:set("rounds", 0)
	self.cooling = self.cooldown
	self:after(self.cooldown, "reload")
end

function revolver.start(self: Attachment)
	revolver.reload(self)
end

function revolver.reload(self: Attachment)
	self:set("rounds", self.params.rounds)
end

-- Holding the action would otherwise cast it.
function revolver.before_cast(): boolean
	return false
end

function revolver.press(self: Attachment)
	self:set("drawn", world.time)
end

function revolver.release(self: Attachment)
	local params, rounds, drawn = self.params, self:get("rounds"), self:get("drawn")
	self:set("drawn", nil)
	if rounds == 0 or not drawn then
		return
	end
	self:cast(math.lerp(1, params.charged, math.min((world.time - drawn) / params.charge, 1)))
	self:set("rounds", rounds - 1)
	if rounds == 1 then
		begin_reload(self)
	end
end

-- Any seat can send any order at any time, whatever its screen shows, so the rules check it all again.
function revolver.any_order(self: Attachment, seat: Seat, name: string)
	local rounds = self:get("rounds")
	if name == "armoury:reload" and seat == self.seat and rounds > 0 and rounds < self.params.rounds then
		begin_reload(self)
	end
end

-- Its carrier faces wherever its seat aims.
function revolver.cast(self: Attachment, power: number)
	self:spawn("round", { stats = { damage = self.damage * power } })
end

return revolver
