--!strict
-- Makes the first seat an offer of the kind that it is sent.

local host = {}

function host.propose(_self: Entity, kind: string)
	world.seats[1]:offer("accept", { kind = kind, options = { true } })
end

function host.accept() end

return host
