-- A bot fetches the best crate and takes it home. It shoots at rivals, and throws grenades at them and at walls.
-- It uses only what a client of its team can know.
local common = require("heist.common")
local walk = require("heist.bot_walking")
local buttons = common.buttons

local pace = 0.9            -- Its share of a person's speed.
local sight = 16            -- m
local reaction_seconds = 0.5
local aim_error = 0.09      -- rad, either way
local think_seconds = 0.2

-- The body with this tag that has the lowest cost. A cost of nil or false rules a body out.
local function best(tag, cost_of)
  local found, lowest
  for _, id in ipairs(world.bodies(tag)) do
    local body = world.body(id)
    local cost = cost_of(body)
    if cost and (not lowest or cost < lowest) then found, lowest = body, cost end
  end
  return found
end

local function distance(a, b)
  return (a.position - b.position):length()
end

-- Bots differ in how much they like gold, so that they spread out.
local function choose_crate(body, memory)
  memory.greed = memory.greed or math.random() * 5
  return best("crate", function(crate) return distance(body, crate) - memory.greed * tonumber(crate.data) end)
end

-- A client is sent only its own team's stash, but on the server both are there.
local function own_stash(body)
  return best("stash", function(stash) return stash.data == body.data and 0 end)
end

local function choose_rival(body)
  return best(common.teams[body.tag].rival, function(rival)
    local away = distance(body, rival)
    return rival.character and away < sight and common.in_sight(common.eye(body), common.chest(rival)) and away
  end)
end

-- Looks in one direction at random, and gives the point of any brick wall there.
local function glance_for_wall(body)
  local eye = common.eye(body)
  local to = eye + quat.euler(math.random() * 2 * math.pi) * vec(0, 0, -9)
  local hit = world.ray_cast{from = eye, to = to, mask = common.layers.level}.hit
  return hit and world.body(hit.body).tag == "brick" and hit.point
end

local function think(body, memory, carrying)
  local goal = carrying and own_stash(body) or choose_crate(body, memory)
  local rival = not carrying and choose_rival(body)
  memory.goal = goal and goal.position or vec(0, 0, 0)
  memory.rival = rival and rival.id
  memory.fire_at = rival and (memory.fire_at or world.tick() + reaction_seconds * world.tick_rate())
  memory.wall = not carrying and glance_for_wall(body)
  memory.waver = (2 * math.random() - 1) * aim_error
  memory.think_at = world.tick() + think_seconds * world.tick_rate()
end

local function fight(body, memory, input, has_grenade)
  local rival = memory.rival and world.body(memory.rival)
  if rival then
    input.aim = quat.euler(memory.waver) * (common.chest(rival) - common.eye(body)):unit()
    if world.tick() < memory.fire_at then return end
    input.held = input.held | buttons.shoot
    if has_grenade and math.abs(distance(body, rival) - 10) < 1 then input.pressed = buttons.grenade end
  elseif memory.wall and has_grenade then
    input.aim, input.pressed = (memory.wall - common.eye(body)):unit(), buttons.grenade
  end
end

return function(body, memory)
  if not common.teams[body.tag] or not body.character then return {} end -- It is in the lobby, or knocked out.
  local own = world.memory(body.id)
  if world.tick() < (own.frozen_until or 0) then return {} end
  if world.tick() >= (memory.think_at or 0) then think(body, memory, own.load) end

  local direction, crouch = walk(body, memory, memory.goal, not own.load)
  local input = {move = direction * common.run_speed * pace, aim = direction, held = crouch and buttons.crouch or 0}
  fight(body, memory, input, own.charge == common.full_charge)
  return input
end
