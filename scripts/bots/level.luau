--!strict
-- The entry of a bot's `levels` that it plays by: the match's bot level, or else its own `level`.

return function(bot: Seat): any
	local level = world.bot_level or bot.params.level
	return bot.params.levels[level] or error(`there is no bot level "{level}"`)
end
