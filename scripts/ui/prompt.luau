--!strict

return require("./controls").prompt
