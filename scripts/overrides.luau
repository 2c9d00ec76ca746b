--!strict
-- Setting a property of a carrier, such as its `look`, for as long as an attachment lasts. Several may overlap and end
-- in any order: the newest shows, and after the last the carrier is as it was.

--- What an attachment has set, and what that covered.
export type Override = { value: any, under: any }

local overrides = {}

local function key_of(property: string): string
	return `overrides_{property}`
end

--- Call it in `start`.
function overrides.begin(self: Attachment, property: string, value: any)
	local owner: any, key = self.owner, key_of(property)
	local earlier: Override? = self:get(key)
	self:set(key, { value = value, under = if earlier then earlier.under else owner[property] })
	owner[property] = value
end

--- Call it in `stop`. `assumed` stands in where `begin` was not called, as in a match that an older release suspended.
function overrides.finish(self: Attachment, property: string, assumed: Override?)
	local owner: any, key = self.owner, key_of(property)
	local own: Override? = self:get(key) or assumed
	if not own then
		return
	end
	self:set(key, nil)
	local carried: { Attachment } = owner:attachments()
	for index = (table.find(carried, self) or #carried) + 1, #carried do
		local newer: Override? = carried[index]:get(key)
		if newer then
			if newer.under == own.value then
				carried[index]:set(key, { value = newer.value, under = own.under })
			end
			return
		end
	end
	-- Any other script may have set it since.
	if owner[property] == own.value then
		owner[property] = own.under
	end
end

return overrides
