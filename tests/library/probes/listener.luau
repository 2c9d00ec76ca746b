--!strict
-- Keeps in `state.heard` each signal, with the tick on which it came.

local listener = {}

function listener.start(self: Attachment)
	self.state.heard = {}
end

function listener.signal(self: Attachment, name: string, data: Data)
	table.insert(self.state.heard, { name = name, data = data, tick = world.tick })
end

return listener
