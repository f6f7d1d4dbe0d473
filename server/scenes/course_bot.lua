-- How a bot runs the course. It heads for the next body of its route, and jumps at gaps, walls and bars.
local layers = require("course.layers")
local maths = require("lib.maths")
local moves = require("course.moves")

local up, forward = vec(0, 1, 0), vec(0, 0, -1)
local wading_depth = -0.7 -- m

-- Each leg ends at a body. The bot passes `beside` its centre, on its own side, or else at `x`.
-- On the way it watches out for the leg's `bars`.
local spinners, sails = {"Spinner 1", "Spinner 2"}, {"Sail 1", "Sail 2"}
local route = {
  {"Hub 1", beside = 2.6, bars = spinners}, {"Hub 2", beside = 2.6, bars = spinners},
  {"Pad 1", beside = 0.6, bars = spinners},
  {"Belt 2", beside = 0.6}, {"Belt 5", beside = 3.4}, {"Belt 7", beside = 1}, {"Pad 2", beside = 0.6},
  {"Ice 1", x = 1.4}, {"Ice 2", x = 1.6}, {"Ice 3", x = 0.4}, {"Pad 3", beside = 1},
  {"Ferry 1", beside = 0.7}, {"Ferry 2", beside = 0.7}, {"Ferry 3", beside = 0.7}, {"Pad 4", beside = 1.5},
  {"Pad 5", beside = 2}, {"Raft 1"}, {"Raft 2"}, {"Raft 3"}, {"Raft 4"}, {"Beach"}, {"Pad 6", beside = 1},
  {"Bridge", beside = 1, bars = sails}, {"Home", beside = 2.5},
}

-- The end of the first leg that is still ahead, or nil at the finish.
local function next_point(body, memory)
  -- The search goes on from the last leg, unless the bot has been sent back behind the point where it took that one up.
  if not memory.leg or body.position.z > memory.leg_z + 1 then memory.leg, memory.leg_z = 1, body.position.z end
  while route[memory.leg] do
    local leg = route[memory.leg]
    local mark = world.body(leg[1])
    if not mark then return nil end -- A client may not have been sent it yet.
    if mark.position.z < body.position.z - 0.5 then
      local centre = mark.position + mark.velocity * 0.4
      return vec(leg.x or centre.x + (leg.beside or 0) * memory.side, 0, centre.z)
    end
    memory.leg, memory.leg_z = memory.leg + 1, body.position.z
  end
end

local function blocked(from, to, mask)
  return world.ray_cast{from = from, to = to, mask = mask}.hit
end

-- The bar that the bot will meet in a third of a second if it keeps to that velocity. Each lies along its own X.
local function bar_ahead(body, velocity, names)
  local seconds = 0.33
  local knees = body.position + velocity * seconds + up * 0.5
  for _, name in ipairs(names) do
    local bar = world.body(name)
    if not bar then return nil end
    local turn = quat.axis_angle(bar.angular_velocity, bar.angular_velocity:length() * seconds)
    local offset = (turn * bar.rotation):inverse() * (knees - bar.position)
    if math.abs(offset.x) < 6.2 and vec(0, offset.y, offset.z):length() < 0.7 then return bar end
  end
end

-- Each bot has its own pace, and keeps to the side that it started on.
-- Now and then it daydreams for a second, and overlooks bars and edges.
local function update_mood(body, memory)
  memory.side = memory.side or (body.position.x < 0 and -1 or 1)
  memory.pace = memory.pace or 0.75 + 0.18 * math.random()
  if world.tick() < (memory.mood_until or 0) then return end
  memory.mood_until = world.tick() + world.tick_rate()
  memory.dreaming, memory.spiteful = math.random() < 0.12, math.random() < 0.2
end

return function(body, memory)
  update_mood(body, memory)
  local point = body.enabled and next_point(body, memory)
  if not point then return {} end

  local gap = point - maths.level(body.position)
  local way = gap:unit()
  local input = {move = way * moves.run_speed * memory.pace, aim = way}
  local knees = body.position + up * 0.5

  local ahead = knees + way * 0.6
  if body.grounded and not memory.dreaming and not blocked(ahead, ahead - up * 1.4, layers.course) then
    -- At an edge it waits until its landing is within a jump.
    if gap:length() < 5 then input.jump = 1 else input.move = vec(0, 0, 0) end
  elseif body.position.y < wading_depth or blocked(knees, knees + forward * 0.6, layers.course) then
    input.jump = 1 -- It hops out of the water, and up the shelves by the wall.
  end

  local bar = not memory.dreaming and bar_ahead(body, input.move, route[memory.leg].bars or {})
  if bar and bar.angular_velocity.y ~= 0 then
    input.jump = 1
  elseif bar then
    input.move = vec(0, 0, 0) -- Nobody jumps a windmill's sail.
  end

  if memory.spiteful and blocked(knees + way * 0.45, knees + way * 1.2, layers.runner) then
    input.pressed = moves.shove_button
  end
  return input
end
