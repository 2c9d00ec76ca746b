-- The script of a map that starts with three foes on one spot.

local garrison = {}

function garrison.start()
	for _ = 1, 3 do
		world.spawn("foe", { at = vec(100, 100) })
	end
end

return garrison
