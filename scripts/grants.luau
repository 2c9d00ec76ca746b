--!strict
-- Giving the attachments that `params` lists, shaped like an entity's `applies`:
--
--     {"stun": (id: Id("stunned"), level: 2, duration: 4)}
--
-- A `duration` may instead name one of the giver's stats, so that modifiers can change it. While that stat is 0,
-- nothing is given.

export type Grants = { [string]: { id: string, level: number?, duration: (number | string)? } }

return function(giver: Thing, to: Entity, grants: Grants?)
	for _, grant in grants or {} :: Grants do
		local duration = grant.duration
		local seconds = if type(duration) == "string" then (giver :: any)[duration] else duration
		-- To `attach`, no time at all means for ever.
		local has_run_out = type(duration) == "string" and seconds and seconds <= 0
		if not has_run_out then
			to:attach(grant.id, { level = grant.level, duration = seconds, by = giver })
		end
	end
end
