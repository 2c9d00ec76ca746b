--!strict

local ears = {}

function ears.start(self: Attachment)
	self:every(self.params.every, "listen")
end

function ears.listen(self: Attachment)
	for _, foe in world.find({ side = "foes", tag = "fighter", radius = self.range }) do
		local tool = foe:attachment("arena:work")
		local heard = (foe:get("sprinting") or tool and tool.cooling > 0) and foe:attach("heard")
		if heard then
			heard:set("at", foe.pos)
			world.show("ripple", { at = foe.pos, team = self.team })
			world.add_metric("heard", 1)
		end
	end
end

return ears
