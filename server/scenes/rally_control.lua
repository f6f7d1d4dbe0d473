-- How a car answers its driver. The server and each predicting client run this once a tick.
--
-- The car's memory has:
--   boost  what is left in the tank
--   spent  whether it has used its jump in the air
--   flip   the ticks that are left of a flip, which goes towards flip_x and flip_z
local car = require("rally.car")
local maths = require("lib.maths")

local UP = vec(0, 1, 0)
local WHEELBASE, MAX_STEER = 2, 0.6          -- m and radians, as in rally.json
local TOP_SPEED, BOOSTED_SPEED = 20, 30      -- m/s
local BOOST_PUSH, DOWNFORCE = 19, 10         -- m/s²
local BOOST_USE, BOOST_REFILL = 33, 4        -- a second
local JUMP_SPEED, FLIP_SPEED = 6.5, 7        -- m/s
local FLIP_SECONDS = 0.6

local function wheels_down(body)
  local count = 0
  for _, wheel in ipairs(body.wheels) do
    if wheel.grounded then count = count + 1 end
  end
  return count
end

-- The engine fades out towards the top speed, and the faster the car goes, the wider it turns.
local function drive(body, move, speed)
  local throttle, brake = maths.clamp(-move.z, -1, 1), maths.clamp(move.y, 0, 1)
  if throttle * speed < -1 then throttle, brake = 0, 1 end
  if throttle == 0 then brake = math.max(brake, 0.15) end
  local turning_radius = 3.5 + speed * speed / 50
  world.drive{
    body = body.id,
    throttle = throttle * maths.clamp((TOP_SPEED - math.abs(speed)) / 5, 0, 1),
    steer = -maths.clamp(move.x, -1, 1) * math.atan(WHEELBASE / turning_radius) / MAX_STEER,
    brake = brake,
  }
end

local function accelerate(body, acceleration)
  world.force{body = body.id, force = acceleration * body.mass}
end

local function boost(body, wanted, memory, nose)
  local tank, use = memory.boost or car.full_boost, BOOST_USE / world.tick_rate()
  if not wanted then
    memory.boost = math.min(tank + BOOST_REFILL / world.tick_rate(), car.full_boost)
  elseif tank >= use then
    memory.boost = tank - use
    accelerate(body, nose * BOOST_PUSH * maths.clamp((BOOSTED_SPEED - body.velocity:dot(nose)) / 2, 0, 1))
    if world.tick() % 6 == 0 then world.emit("boost") end
  end
end

local function leap(body, velocity)
  world.impulse{body = body.id, impulse = velocity * body.mass}
end

-- The second jump goes straight up, or with the stick pushed it is a flip in that direction.
local function jump_again(body, stick, memory, nose)
  memory.spent = true
  local ahead = maths.level(nose):unit()
  local way = ahead * stick[2] + ahead:cross(UP) * stick[1]
  if way:length() < 0.4 then return leap(body, UP * JUMP_SPEED) end
  way = way:unit()
  leap(body, way * maths.clamp(BOOSTED_SPEED - body.velocity:dot(way), 0, FLIP_SPEED) + UP * 3.5)
  memory.flip, memory.flip_x, memory.flip_z = math.floor(FLIP_SECONDS * world.tick_rate()), way.x, way.z
end

-- Off its wheels the car turns itself upright, which also gets it off its roof. The stick turns it, and pulling back
-- lifts its nose, so that it can fly on its boost.
local function spin_in_the_air(stick, memory, nose, roof)
  if memory.flip then return UP:cross(vec(memory.flip_x, 0, memory.flip_z)) * (2 * math.pi / FLIP_SECONDS) end
  local wanted_roof = (UP + maths.level(nose):unit() * stick[2] * (stick[2] < 0 and 1.6 or 0.1)):unit()
  local tilt = roof:cross(wanted_roof)
  if roof:dot(wanted_roof) < 0 then tilt = tilt:length() > 0.1 and tilt:unit() or nose end
  return tilt * 6 - UP * stick[1] * 3
end

function control(body, input, memory)
  if world.tick() < tonumber(world.value("start_tick") or 0) then return world.drive{body = body.id, brake = 1} end

  local nose, roof = body.rotation * vec(0, 0, -1), body.rotation * UP
  local grounded = wheels_down(body) >= 2
  drive(body, input.move, body.velocity:dot(nose))
  boost(body, input.held & car.BOOST ~= 0, memory, nose)

  memory.flip = memory.flip and memory.flip > 1 and memory.flip - 1 or nil
  local jumps = input.pressed & car.JUMP ~= 0
  if grounded then
    memory.spent = false
    if jumps then
      -- The wheels stay down for a few ticks of a jump, in which more presses must not add to it.
      leap(body, roof * maths.clamp(JUMP_SPEED - body.velocity:dot(roof), 0, JUMP_SPEED))
    elseif roof.y > -0.5 then
      accelerate(body, roof * -DOWNFORCE) -- It holds a car on the wall, but lets it drop from the ceiling.
    end
  else
    if jumps and not memory.spent then jump_again(body, input.axes, memory, nose) end
    local spin = spin_in_the_air(input.axes, memory, nose, roof)
    world.torque{body = body.id, torque = (spin - body.angular_velocity) * body.inertia * 15}
  end
end
