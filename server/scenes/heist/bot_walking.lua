-- How a bot gets to a point: from room to room, and round whatever is in its way.
local maths = require("lib.maths")
local common = require("heist.common")
local routes = require("heist.routes")

local up = vec(0, 1, 0)
local feeler = {type = "sphere", radius = 0.3}

-- The point to walk to now. `memory.exit` is the way out of this room, and while the bot goes through that,
-- `memory.passing` is the tick at which it gives up.
local function waypoint(body, memory, goal, can_crouch)
  local function near(point) return maths.level(point - body.position):length() < 0.5 end
  if memory.passing and (near(memory.exit.after) or world.tick() > memory.passing) then
    memory.passing, memory.plan_at = nil, nil
  end
  if not memory.passing and world.tick() >= (memory.plan_at or 0) then
    memory.exit = routes.first_exit(body.position, goal, can_crouch)
    memory.plan_at = world.tick() + world.tick_rate() / 2
  end
  if not memory.exit then return goal end
  if not memory.passing and near(memory.exit.before) then memory.passing = world.tick() + 2 * world.tick_rate() end
  return memory.passing and memory.exit.after or memory.exit.before
end

-- Turns a direction along the furniture that is just ahead. A door is there to be pushed.
local function steer_round(body, memory, direction, distance)
  local knee = body.position + up * 0.6
  local ahead = knee + direction * math.min(distance, 1)
  local hit = world.shape_cast{shape = feeler, from = knee, to = ahead, mask = common.layers.level}.hit
  if not hit or world.body(hit.body).tag == "door" then
    memory.side = nil
    return direction
  end
  local along = hit.normal:cross(up):unit()
  memory.side = memory.side or (along:dot(direction) < 0 and -1 or 1)
  return along * memory.side
end

-- A bot that has got nowhere in a second steps aside for a moment.
local function dodge(body, memory)
  if world.tick() >= (memory.check_at or 0) then
    if memory.was_at and (body.position - memory.was_at):length() < 0.5 then
      memory.dodge = quat.euler(math.random() * 2 * math.pi) * vec(1, 0, 0)
      memory.dodge_until = world.tick() + 0.4 * world.tick_rate()
    end
    memory.was_at, memory.check_at = body.position, world.tick() + world.tick_rate()
  end
  return world.tick() < (memory.dodge_until or 0) and memory.dodge
end

-- Gives the unit vector to walk along, and whether to crouch.
return function(body, memory, goal, can_crouch)
  local gap = maths.level(waypoint(body, memory, goal, can_crouch) - body.position)
  local direction = memory.passing and gap:unit() or steer_round(body, memory, gap:unit(), gap:length())
  return dodge(body, memory) or direction, memory.passing ~= nil and memory.exit.low
end
