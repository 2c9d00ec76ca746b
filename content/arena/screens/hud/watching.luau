--!strict
-- Through whose eyes the player sees the match.

local hunt = require("../../rules/hunt")

export type Watch = {
	roster: { hunt.Member },
	--- The player's own side.
	team: string,
	--- Whether the player has fallen, and is spectating.
	dead: boolean,
	--- Whom the camera follows.
	eye: Entity?,
	--- The living who are against `eye`.
	foes: { Entity },
}

local watching = {}

--- Where the player is in the match's "roster" and "scores".
function watching.own_place(): number
	return table.find(world.seats, app.seat :: Seat) :: number
end

--- The first living member from `index` on, going by `step` and round the end.
function watching.living(roster: { hunt.Member }, index: number, step: number): number
	for offset = 0, #roster - 1 do
		local at = (index - 1 + offset * step) % #roster + 1
		if roster[at].entity.alive then
			return at
		end
	end
	return 1
end

--- `choice.seat` is whom the player has asked to spectate.
function watching.now(choice: { seat: number, following: Entity? }): Watch
	local roster: { hunt.Member } = world.match:get("roster")
	local own = (app.seat :: Seat).entity
	local dead = not (own and own.alive)
	choice.seat = watching.living(roster, choice.seat, 1)
	local eye = if dead then roster[choice.seat].entity else own :: Entity
	if eye ~= choice.following then
		choice.following = eye
		app.follow(eye)
	end
	local foes = {}
	for _, member in roster do
		if member.entity.alive and member.team ~= eye.team then
			table.insert(foes, member.entity)
		end
	end
	local team = roster[watching.own_place()].team
	return { roster = roster, team = team, dead = dead, eye = if eye.alive then eye else nil, foes = foes }
end

return watching
