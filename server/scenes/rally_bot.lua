-- How a bot plays. It uses only what a client can know, so `tumble-bots --script` can run it too.
local car = require("rally.car")
local maths = require("lib.maths")
local pitch = require("rally.pitch")

local clamp, level = maths.clamp, maths.level
local BALL_GRAVITY = 14 * 0.9 -- m/s², as in rally.json

-- The nearest point that is `margin` metres from the walls.
local function on_pitch(point, margin)
  local x, z = pitch.half_width - margin, pitch.half_length - margin
  return vec(clamp(point.x, -x, x), 0, clamp(point.z, -z, z))
end

-- It is negative during the countdown.
local function seconds_since_kick_off()
  return (world.tick() - tonumber(world.value("start_tick") or 0)) / world.tick_rate()
end

-- About how many metres a car must drive to hit the ball away from its own goal.
local function way_to_ball(body, ball, own_goal)
  local gap = level(ball.position - body.position)
  local wrong_side = gap:dot(own_goal) > 0
  return gap:length() - body.velocity:dot(gap:unit()) * 0.5 + (wrong_side and 15 or 0)
end

-- The best placed car of a team attacks, the worst placed keeps goal, and one between them supports. The ball is not
-- left to a team-mate who stands still.
local function role_of(body, ball, own_goal)
  local mine, team, better = way_to_ball(body, ball, own_goal), world.bodies(body.tag), 0
  for _, id in ipairs(team) do
    local mate = world.body(id)
    local idle = mate.velocity:length() < 0.1 and seconds_since_kick_off() > 4
    if id ~= body.id and not idle and way_to_ball(mate, ball, own_goal) < mine then better = better + 1 end
  end
  if better == 0 then return "attack" end
  return better == #team - 1 and "keep goal" or "support"
end

-- The first point of the ball's path that is low enough and that the car can get to in time,
-- or where the ball will be in two seconds.
local function meeting_point(body, ball)
  local point
  for seconds = 0.1, 2, 0.15 do
    point = on_pitch(ball.position + ball.velocity * seconds * 0.85, 2)
    local gap = point - level(body.position)
    local reach = math.min(body.velocity:dot(gap:unit()) + 9 * seconds, 26) * seconds
    local height = ball.position.y + ball.velocity.y * seconds - BALL_GRAVITY / 2 * seconds ^ 2
    if gap:length() - 2.5 < reach and height < 4 then break end
  end
  return point
end

-- Where to head so as to come at the ball from behind.
local function attack(body, ball, own_goal)
  local meeting = meeting_point(body, ball)
  local gap = meeting - level(body.position)
  -- Near its own goal, against a ball that is coming on, and at the kick-off, any hit away from its goal will do.
  local in_danger = (meeting - own_goal):length() < 26 or ball.velocity:dot(own_goal:unit()) > 12
  local clears = in_danger or ball.velocity:length() < 0.1
  local shot = (clears and meeting - own_goal * 1.15 or own_goal * -1.05 - meeting):unit()
  local lined_up = gap:unit():dot(shot)
  if clears and lined_up > -0.3 then return meeting - shot * 0.7 end
  if lined_up > 0 then return meeting - shot * (1.8 + gap:length() * 0.5 * (1 - lined_up)) end

  local aside = shot:cross(vec(0, 1, 0))
  return on_pitch(meeting - shot * 8 + aside * (aside:dot(gap) > 0 and -4.5 or 4.5), 2)
end

-- Where to wait between the ball and the goal, by way of a boost pad if one is close.
local function cover(body, ball, own_goal, role)
  if (world.memory(body.id).boost or 0) < car.full_boost / 2 then
    for _, id in ipairs(world.bodies("pad")) do
      local pad = world.body(id)
      local gap = pad.position - body.position
      if pad.enabled and gap:length() < 12 and gap:unit():dot(body.velocity:unit()) > 0.7 then return pad.position end
    end
  end
  local to_ball = ball.position - own_goal
  local share = role == "support" and 0.65 or to_ball:length() > 52 and 0.4 or 0.12
  return on_pitch(own_goal + to_ball * share, 2)
end

-- From inside a goal, the way to anywhere is out through its mouth.
local function round_the_posts(body, target)
  if math.abs(body.position.z) < pitch.half_length then return target end
  local x = pitch.goal_half_width - 3
  return vec(clamp(target.x, -x, x), 0, body.position.z * 0.85)
end

-- A car that has got nowhere for a while backs out.
local function is_backing_out(body, memory, throttle)
  local tick, rate = world.tick(), world.tick_rate()
  local waits = throttle < 0.3 or seconds_since_kick_off() < 0
  if waits or body.velocity:length() > 2 or not memory.moved then memory.moved = tick end
  if tick - memory.moved > 0.7 * rate then memory.moved, memory.back_until = tick, tick + 0.8 * rate end
  return tick < (memory.back_until or 0)
end

-- Its aim wanders by up to 0.6 m, or every kick-off would end in the same way.
local function aim_error(memory)
  if world.tick() >= (memory.aim_until or 0) then
    memory.aim_error, memory.aim_until = (math.random() - 0.5) * 1.2, world.tick() + 2 * world.tick_rate()
  end
  return memory.aim_error
end

-- To give people a chance, a bot does not boost at the kick-off, nor while its team leads.
local function goes_easy(team)
  local lead = tonumber(world.value(team) or 0) - tonumber(world.value(pitch.teams[team].rival) or 0)
  return lead > 0 or seconds_since_kick_off() < 2
end

local function should_jump(body, ball)
  local gap, closing = ball.position - body.position, body.velocity - ball.velocity
  local soon = gap - closing * 0.35
  return level(soon):length() < 2.8 and soon.y > 2 and soon.y < 4.5 and body.wheels[1].grounded
end

return function(body, memory)
  local ball, team = world.body("ball"), pitch.teams[body.tag]
  if not ball or not team or not ball.enabled then return {} end

  local role = role_of(body, ball, team.goal)
  local attacks = role == "attack"
  local target = round_the_posts(body, attacks and attack(body, ball, team.goal) or cover(body, ball, team.goal, role))
  local ahead = body.rotation:inverse() * (target - body.position) + vec(aim_error(memory), 0, 0)
  local angle, distance = math.atan(ahead.x, -ahead.z), ahead:length()

  local steer = clamp(angle * 2.5, -1, 1)
  local throttle = attacks and 1 or clamp((distance - 4) / 10, 0, 1)
  -- A slower car turns more tightly.
  if math.abs(angle) > 0.9 and body.velocity:length() > 7 + distance * 0.4 then throttle = -1 end
  if is_backing_out(body, memory, throttle) then throttle, steer = -1, -steer end

  local long_straight = math.abs(angle) < 0.2 and distance > (attacks and 8 or 25)
  local boosts = throttle == 1 and long_straight and not goes_easy(body.tag)
  return {
    move = vec(steer, 0, -throttle),
    axes = {steer, 0, 0, 0},
    held = boosts and car.BOOST or 0,
    pressed = attacks and should_jump(body, ball) and car.JUMP or 0,
  }
end
