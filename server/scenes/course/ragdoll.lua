-- A ragdoll, which stands in for a runner that has been knocked over. It tumbles, lies for a moment, and gets up.
local clock = require("lib.clock")
local layers = require("course.layers")

local ragdoll = {}

local limp_seconds, rising_seconds, stuck_seconds = 1.5, 0.45, 3
local trunk_height = 0.75 -- m above the feet
local spin_speed = 8      -- rad/s
local joints = {"neck", "left shoulder", "right shoulder", "left hip", "right hip"}

-- Spawns one where the runner's body is, with that velocity. It is the player's, so the camera follows it.
function ragdoll.spawn(body, velocity)
  local name = "ragdoll of " .. body.id
  local facing = quat.look(vec(body.velocity.x, 0, body.velocity.z))
  local prefab = {prefab = "ragdoll", name = name, position = body.position, rotation = facing}
  local limbs = world.spawn_prefab(prefab, body.owner).bodies
  -- Its legs are swept from under it, so it turns head over heels about its trunk.
  local spin = velocity:cross(vec(0, 1, 0)):unit() * spin_speed
  local trunk = world.body(limbs[1]).position
  for _, limb in ipairs(limbs) do
    world.set{body = limb, velocity = velocity + spin:cross(world.body(limb).position - trunk), angular_velocity = spin}
    world.set_data(limb, body.data)
  end
  return {name = name, limbs = limbs, trunk = limbs[1], due = clock.after(limp_seconds)}
end

function ragdoll.despawn(doll)
  for _, limb in ipairs(doll.limbs) do
    if world.body(limb) then world.despawn(limb) end
  end
end

-- The trunk is lifted upright, while motors in the joints pull the limbs back to their first pose.
local function rise(doll, feet)
  for _, limb in ipairs(doll.limbs) do world.set{body = limb, mask = 0} end
  for _, joint in ipairs(joints) do
    world.set_motor{joint = doll.name .. "/" .. joint, stiffness = 600, damping = 40, max_force = 400}
  end
  doll.feet, doll.due = feet, clock.after(rising_seconds)
  world.set{body = doll.trunk, motion = "kinematic"}
  local position = feet + vec(0, trunk_height, 0)
  world.move_to{body = doll.trunk, position = position, rotation = quat.identity(), ticks = doll.due - world.tick()}
end

-- Whether it has long had no ground to get up on, as when it hangs over an edge.
function ragdoll.is_stuck(doll)
  return world.tick() > doll.due + stuck_seconds * world.tick_rate()
end

-- Call it in each tick. Once the ragdoll is standing, it gives the place of its feet.
function ragdoll.tick(doll)
  if world.tick() < doll.due then return nil end
  if doll.feet then return doll.feet end
  local trunk = world.body(doll.trunk).position
  local ground = world.ray_cast{from = trunk, to = trunk - vec(0, 1.2, 0), mask = layers.course}.hit
  if ground then rise(doll, ground.point) end
end

return ragdoll
