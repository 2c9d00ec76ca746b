--!strict
-- `world.show` for an effect that `params` may leave out.

return function(effect: Id?, options: ShowOptions)
	if effect then
		world.show(effect, options)
	end
end
