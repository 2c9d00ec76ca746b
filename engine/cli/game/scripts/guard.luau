--!strict
-- While it lives, wards the object that its property `guards` refers to in Tiled.

local guard = {}

function guard.start(self: Entity)
	if self:get("guards") then
		guard.keep(self)
		-- An object that is moved in Tiled is spawned afresh, and needs its ward again.
		self:every(0, "keep")
	end
end

function guard.keep(self: Entity)
	if self.state.ward and self.state.ward.alive then
		return
	end
	local object = world.objects({ id = self:get("guards") })[1]
	if object and object.entity then
		self.state.ward = object.entity:attach("warded", { by = self })
		object.entity:set_look("sprite_outline", self.params.outline)
	end
end

function guard.stop(self: Entity)
	local ward: Attachment? = self.state.ward
	if ward and ward.alive then
		local guarded = ward.owner
		ward:remove()
		if not guarded:attachment("warded") then
			guarded:set_look("sprite_outline", nil)
		end
	end
end

return guard
