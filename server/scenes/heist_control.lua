-- How a figure moves, and when its weapons fire. Clients run this too, so all of it is predicted.
--
-- The rules set these keys of the memory:
--   health        is missing in the lobby, where nobody is armed
--   load          the points that the carried crate is worth, if there is one
--   frozen_until  the tick at which the match starts
-- They read `shot_at` and `grenade_at`, the ticks at which this script last fired, and deal with what is hit.
local common = require("heist.common")
local maths = require("lib.maths")
local buttons = common.buttons

local crouch_speed, jump_speed = 3, 4.2  -- m/s
local slowing_per_point = 0.6            -- m/s
local turn_speed = 14                    -- rad/s
local shot_seconds, recharge_seconds = 0.25, 8
local muzzle = vec(0.3, -0.2, -0.75)     -- From the eye, in the figure's frame.

-- A client hears of a new load a round trip late. Easing the speed, in m/s², keeps that correction to centimetres.
local slowing_rate = 2

-- Gives whether the figure ends up crouching. Standing up is refused where there is no room.
local function crouch(body, wanted)
  local crouching = common.is_crouching(body)
  if wanted == crouching then return crouching end
  local done = pcall(world.set, {body = body.id, shape = wanted and common.crouching or common.standing})
  return done == wanted
end

local function walk(body, input, memory)
  local step, slowing = slowing_rate / world.tick_rate(), memory.slowing or 0
  memory.slowing = maths.clamp((memory.load or 0) * slowing_per_point, slowing - step, slowing + step)

  local crouching = crouch(body, input.held & buttons.crouch ~= 0 and not memory.load)
  local speed = crouching and crouch_speed or common.run_speed - memory.slowing
  local jump = input.jump > 0 and not crouching and jump_speed or 0
  world.move{body = body.id, velocity = maths.limit(maths.level(input.move), speed), jump = jump}
end

-- Turns the figure toward its aim, and gives its new rotation.
local function turn(body, input)
  local nose, aim = body.rotation * vec(0, 0, -1), maths.level(input.aim)
  local angle = math.atan(nose:cross(aim).y, nose:dot(aim))
  if aim:length() == 0 or math.abs(angle) < 0.01 then return body.rotation end
  local most = turn_speed / world.tick_rate()
  local rotation = quat.euler(maths.clamp(angle, -most, most)) * body.rotation
  world.set{body = body.id, rotation = rotation}
  return rotation
end

local function shoot(body, input, memory, rotation)
  local ready = not memory.shot_at or world.tick() >= memory.shot_at + shot_seconds * world.tick_rate()
  if not ready or (input.held | input.pressed) & buttons.shoot == 0 then return end
  memory.shot_at = world.tick()
  local to = rotation:inverse() * (common.trace_shot(body, input) - body.position)
  world.emit("shot", {position = body.shape["end"] + muzzle, to = to, color = common.teams[body.tag].color})
end

local function throw_grenade(input, memory)
  if input.pressed & buttons.grenade == 0 or memory.charge < common.full_charge then return end
  memory.charge, memory.grenade_at = 0, world.tick()
end

function control(body, input, memory)
  if not body.character then return end -- It has been knocked out.
  local rotation = turn(body, input)
  if world.tick() < (memory.frozen_until or 0) then return end
  walk(body, input, memory)

  if not memory.health then return end
  local gain = common.full_charge / (recharge_seconds * world.tick_rate())
  memory.charge = math.min((memory.charge or 0) + gain, common.full_charge)
  if memory.load then return end -- Both hands are full.
  shoot(body, input, memory, rotation)
  throw_grenade(input, memory)
end
