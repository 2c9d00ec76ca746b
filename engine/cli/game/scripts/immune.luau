--!strict
-- A status whose carrier can't be hurt.

local immune = {}

function immune.before_damage(_self: Attachment): boolean
	return false
end

return immune
