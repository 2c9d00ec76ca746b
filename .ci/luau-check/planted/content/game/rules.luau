--!strict
local double = require("@scripts/double")

-- Wrong on purpose, in a way that shows only if types pass through `require`.
local wrong: string = double(2)
return wrong
