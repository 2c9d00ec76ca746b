--!strict
-- While a check runs, it sets "check" on the worker, for the dial. Shares are of one turn of the needle.

export type Check = { began: number, seconds: number, from: number, to: number }

local timing = {}

local function settle(self: Attachment, passed: boolean)
	self.owner:set("check", nil)
	self:cancel("watch")
	if not passed then
		self.owner:attach("arena:revealed", { duration = self.params.alarm })
		world.show("backfire", { at = self.pos })
	end
end

function timing.after_cast(self: Attachment, ability: Attachment)
	local params = self.params
	if ability ~= self or self.owner:get("check") or not random.chance(world.setting("checks")) then
		return
	end
	if (self.seat :: Seat).bot then
		settle(self, random.chance(params.bots))
		return
	end
	local from = random.number(0.5, 1 - params.window)
	self.owner:set("check", { began = world.time, seconds = params.seconds, from = from, to = from + params.window })
	self:every(0, "watch")
end

function timing.watch(self: Attachment)
	local check: Check = self.owner:get("check")
	local needle = (world.time - check.began) / check.seconds
	if needle >= 1 or self.seat and self.seat:pressed("steady") then
		settle(self, check.from <= needle and needle < check.to)
	end
end

return timing
