# The globals that selene should expect. Their types are in scripts/gloaming.d.luau.
base: luau
globals:
  app: { any: true }
  # A failure is shown with its line, so it needs no message.
  assert: { args: [{ type: any }, { type: string, required: false }] }
  content: { any: true }
  markup: { any: true }
  random: { any: true }
  test: { any: true }
  text: { any: true }
  vec: { args: [{ type: number }, { type: number }] }
  vector.lerp: { any: true }
  world: { any: true }
