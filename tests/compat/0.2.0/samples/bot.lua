-- A script for tumble-bots. An error gives the exit status 1.
local tuning = require("lib.tuning")

return function(body, memory)
  memory.calls = (memory.calls or 0) + 1
  local floor, ball = world.body("floor").id, {type = "sphere", radius = 0.25}
  assert(body.tag == "runner" and #world.bodies("runner") > 0 and world.body("stash") == nil)
  assert(world.tick() > 0 and world.tick_rate() == 60 and world.value("laps") == "3")
  assert(world.ray_cast{from = {5, 1, 5}, to = {5, -1, 5}}.hit.body == floor)
  assert(world.shape_cast{shape = ball, from = {5, 1, 5}, to = {5, -1, 5}}.hit.body == floor)
  assert(world.overlap{shape = ball, position = {5, 0, 5}}.bodies[1] == floor)
  if world.memory(body.id).lean == 0.5 and memory.calls > 1 then
    return {body = body.id, held = 4} -- The rules answer with the value that ends the run.
  end
  return {move = {0, 0, -1}, aim = {0, 0, -1}, axes = {0.5, 0, 0, 0}, pressed = tuning.dash, jump = 0}
end
