# The globals that selene should expect. Their types are in scripts/gloaming.d.luau.
base: luau
globals:
  app: { any: true }
  content: { any: true }
  random: { any: true }
  test: { any: true }
  text: { any: true }
  vec: { args: [{ type: number }, { type: number }] }
  world: { any: true }
