-- A control script. It walks at twice the input's speed, which tells it from the built-in handling.
local tuning = require("lib.tuning")

local function probe(body)
  local above, below = body.position + vec(0, 5, 0), body.position - vec(0, 5, 0)
  local ball, floor = {type = "sphere", radius = 0.25}, world.body("floor").id
  assert(world.tick() > 0 and world.tick_rate() == 60 and world.value("laps") == "3" and #world.bodies("runner") > 0)
  assert(world.ray_cast{from = above, to = below, ignore = body.id}.hit.body == floor)
  assert(world.shape_cast{shape = ball, from = above, to = below, ignore = body.id}.hit.body == floor)
  assert(world.overlap{shape = ball, position = below}.bodies[1] == floor)
  assert(#world.contacts{body = "parcel"}.contacts > 0 and world.joint_state{joint = "servo"}.force > 0)
  assert(not pcall(world.impulse, {body = "parcel", impulse = {0, 1, 0}}))
  world.set{body = body.id, velocity = {0, 0, 0}}
  world.impulse{body = body.id, impulse = {body.mass, 0, 0}}
  world.force{body = body.id, force = {body.mass * 60, 0, 0}}
  world.torque{body = body.id, torque = {0, 0, 0}}
  world.set_motor{joint = "rail", max_force = 0}
end

function control(body, input, memory)
  memory.ticks = (memory.ticks or 0) + 1
  memory.lean = input.axes[1]
  memory.grounded = body.grounded
  if input.pressed & tuning.dash ~= 0 then world.emit("dash", "far") end
  if input.pressed & tuning.probe ~= 0 then probe(body) end
  if body.wheels then
    world.drive{body = body.id, throttle = input.axes[2]}
  elseif body.character then
    world.move{body = body.id, velocity = input.move * tuning.boost, jump = input.jump}
  end
end
