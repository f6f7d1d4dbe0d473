-- The bots' plan of the bank: its rooms, the ways between them, and the shortest route. It follows levels/heist.ts.
local maths = require("lib.maths")
local routes = {}

-- Every room is a rectangle, so a bot can cross it in a straight line.
local function room_at(position)
  local x, z = math.abs(position.x), math.abs(position.z)
  local along, across = position.x < 0 and "west " or "east ", position.z < 0 and "north " or "south "
  if x > 13 then return along .. "yard" end
  if z > 10 then return across .. "lane" end
  if x > 5 then return along .. "hall" end
  return z > 5 and across .. "gallery" or "vault"
end

-- The ways of the western half. The eastern half is the same, turned half round.
local east, south = vec(1, 0, 0), vec(0, 0, 1)
local half = {
  {at = vec(-13, 0, 0), across = east},
  {at = vec(-13, 0, -13), across = east},
  {at = vec(-13, 0, 13), across = east},
  {at = vec(-5, 0, -7.5), across = east},
  {at = vec(-5, 0, 7.5), across = east},
  {at = vec(0, 0, -5), across = south},
  {at = vec(-13, 0, -6), across = east, low = true},
  {at = vec(-5, 0, -2.5), across = east, low = true},
  {at = vec(-5, 0, 2.5), across = east, wall = "vault wall"},
  {at = vec(0, 0, -10), across = south, wall = "gallery wall"},
}

-- Each room's exits: a point `before` the way and one `after` it, and the room that it leads `to`.
local exits = {}
for side, sign in pairs{West = 1, East = -1} do
  for _, way in ipairs(half) do
    for _, direction in ipairs{way.across, -way.across} do
      -- Keeping to the right lets two bots pass in a double door.
      local centre = way.at * sign + direction:cross(vec(0, 1, 0)) * (way.low and 0 or 0.45)
      local exit = {before = centre - direction * 1.4, after = centre + direction * 1.4, low = way.low}
      exit.to, exit.brick = room_at(exit.after), way.wall and side .. " " .. way.wall .. " 1"
      local room = room_at(exit.before)
      exits[room] = exits[room] or {}
      table.insert(exits[room], exit)
    end
  end
end

local function is_open(exit, can_crouch)
  local brick = exit.brick and world.body(exit.brick)
  return (can_crouch or not exit.low) and not (brick and brick.tag == "brick")
end

local function distance(a, b)
  return maths.level(a - b):length()
end

-- The first exit on the shortest route, or nil if both points are in one room. This is A* over the rooms.
function routes.first_exit(from, to, can_crouch)
  local goal, open, seen = room_at(to), {{room = room_at(from), at = from, walked = 0, estimate = 0}}, {}
  while #open > 0 do
    table.sort(open, function(a, b) return a.estimate > b.estimate end)
    local step = table.remove(open)
    if step.room == goal then return step.first end
    for _, exit in ipairs(exits[step.room]) do
      if not seen[exit] and is_open(exit, can_crouch) then
        seen[exit] = true
        local walked = step.walked + distance(step.at, exit.before) + distance(exit.before, exit.after)
        table.insert(open, {room = exit.to, at = exit.after, walked = walked,
                            estimate = walked + distance(exit.after, to), first = step.first or exit})
      end
    end
  end
end

return routes
