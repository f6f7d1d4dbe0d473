-- A runner's body, and what befalls it: shoves, knock-downs and falls. A runner is a place, with these keys too:
--   checkpoint  the number of the furthest one that it has reached, which is 0 at the start
--   finished    whether it has crossed the line
--   rank        its place in this race, once that is settled
--   ragdoll     while it is knocked over. Its character is disabled meanwhile
--   safe_until  the tick until which bars and other runners pass through it
local clock = require("lib.clock")
local layers = require("course.layers")
local maths = require("lib.maths")
local moves = require("course.moves")
local places = require("lib.places")
local ragdoll = require("course.ragdoll")

local runners = {}

local colours = {"#ff4d4d", "#2f8fff", "#22cc66", "#ff9a1f", "#ff5fd2", "#19d3d3", "#f5e642", "#f2f2f2"}
local safe_mask = layers.course | layers.zone
local usual_mask = safe_mask | layers.runner | layers.bar
local safe_seconds = 1.2
local goo_height = -6                  -- m
local shove_reach, shove_speed = 1, 7  -- m, m/s
local up = vec(0, 1, 0)

runners.most = #colours

-- Each runner has a lane of its own at every checkpoint.
local function home(runner)
  local marker = world.marker(runner.finished and "Finish" or "Checkpoint " .. runner.checkpoint)
  local lane = (runner.index // 2) * (runner.index % 2 == 0 and 1 or -1) - 0.5
  return marker.position + vec(lane * 1.2, 0, 0)
end

function runners.spawn(runner)
  runner.checkpoint = 0
  return world.spawn({
    tag = "runner",
    data = colours[runner.index],
    visual = "course/runner.glb#Runner",
    shape = {type = "capsule", start = {0, 0.35, 0}, ["end"] = {0, 1.15, 0}, radius = 0.35},
    position = home(runner),
    layer = layers.runner,
    mask = usual_mask,
    friction = 4, -- With `grip`, this gives 31 m/s² on the track and 4.4 on ice.
    character = {
      mass = moves.mass, acceleration = 40, braking = 25, air_control = 0.6, grip = true,
      pushable = true, push_force = 150, contact_events = true,
    },
  }, runner.player)
end

function runners.drop_ragdoll(runner)
  if runner.ragdoll then ragdoll.despawn(runner.ragdoll) end
  runner.ragdoll = nil
end

-- Stands a runner at a position, or else at its checkpoint. It is safe for a moment, so that it can get away.
function runners.stand(runner, position)
  runners.drop_ragdoll(runner)
  runner.safe_until = clock.after(safe_seconds)
  position = position or home(runner)
  world.set{body = runner.body, enabled = true, position = position, velocity = {0, 0, 0}, mask = safe_mask}
end

-- The body that shows where a runner is: its character, or the trunk of its ragdoll.
function runners.position(runner)
  return world.body(runner.ragdoll and runner.ragdoll.trunk or runner.body).position
end

-- The runner is thrown upward, and with a part of the bar's speed, so that the bar passes below it.
function runners.knock_over(runner, bar, point)
  if runner.ragdoll then return end
  local swing = maths.level(bar.angular_velocity:cross(point - bar.position))
  runner.ragdoll = ragdoll.spawn(world.body(runner.body), swing * 0.35 + up * 8.5)
  world.set{body = runner.body, enabled = false}
end

-- Pushes the runner just ahead. Clients predict the rivals near them, so this needs no lag compensation.
function runners.shove(runner, aim)
  local way = maths.level(aim):unit()
  local chest = world.body(runner.body).position + up * 0.8
  local hit = world.shape_cast{
    shape = {type = "sphere", radius = 0.45}, from = chest + way * 0.45, to = chest + way * shove_reach,
    mask = layers.runner, ignore = runner.body,
  }.hit
  local victim = hit and places.of(world.body(hit.body).owner)
  if not victim or victim.safe_until or victim.ragdoll then return end
  world.impulse{body = victim.body, impulse = (way + up * 0.6) * shove_speed * moves.mass}
end

function runners.tick(runner)
  local position = runners.position(runner)
  if position.y < goo_height then
    world.broadcast("splash", {position = position})
    return runners.stand(runner)
  end
  if runner.ragdoll and ragdoll.is_stuck(runner.ragdoll) then return runners.stand(runner) end
  local feet = runner.ragdoll and ragdoll.tick(runner.ragdoll)
  if feet then return runners.stand(runner, feet) end
  if runner.safe_until and world.tick() >= runner.safe_until then
    runner.safe_until = nil
    world.set{body = runner.body, mask = usual_mask}
  end
end

return runners
