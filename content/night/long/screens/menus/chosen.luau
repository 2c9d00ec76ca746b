--!strict
-- The hero, stage, difficulty and length that the player is looking at, any of which may be locked. They are saved.

local chosen = {}

chosen.LISTS = {
	hero = { tag = "long_hero" },
	stage = { tag = "long_stage" },
	tier = { tag = "long_tier" },
	span = { kind = "Span" },
} :: { [string]: any }

local function ids(): { [string]: string }
	return app.saved("long_chosen") or {}
end

function chosen.get(what: string): Def
	local id = ids()[what]
	return if id and content.has(id) then content.get(id) else content.list(chosen.LISTS[what])[1]
end

--- Makes a `press`.
function chosen.sets(what: string, def: Def): () -> ()
	return function()
		local all = ids()
		all[what] = def.id
		app.save("long_chosen", all)
	end
end

return chosen
