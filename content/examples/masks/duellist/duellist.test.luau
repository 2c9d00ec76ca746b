local support = require("../support.test")

-- The Swipe lands 0.4 seconds after it is pressed.
local function parry_after(seconds)
	local killer, duellist = support.fighter("arena:parasite", 0), support.fighter("duellist", 50)
	local lunge = duellist:attachment("arena:lunge")
	lunge.cooling = 30
	support.hold(killer, "attack", seconds)
	support.hold(duellist, "ability_1", 0.6)
	return { hurt = duellist.hp < 100, stunned = killer:attachment("stun") ~= nil, refunded = lunge.cooling == 0 }
end

test.case("a timely parry cancels the blow, stuns and refunds", function()
	test.equal(parry_after(0.2), { hurt = false, stunned = true, refunded = true })
end)

test.case("an early parry does nothing", function()
	test.equal(parry_after(0.05), { hurt = true, stunned = false, refunded = false })
end)

test.case("a parry with no stun left does not stun for ever", { set = { "masks:guard.stun=0" } }, function()
	test.equal(parry_after(0.2), { hurt = false, stunned = false, refunded = true })
end)
