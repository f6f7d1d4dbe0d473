-- The brick walls. Each is a set of static bodies with the tag "brick", whose data is the wall's name.
local clock = require("lib.clock")
local common = require("heist.common")
local walls = {}

local shots_to_break, rubble_seconds = 8, 4
local blast_reach = {type = "sphere", radius = 2.5}

function walls.start()
  state.walls = {shots = {}, rubble = {}}
end

-- Rubble tumbles, but gets in nobody's way.
local function collapse(wall, velocity)
  local layers = common.layers
  for _, id in ipairs(world.bodies("brick")) do
    local brick = world.body(id)
    if brick.data == wall then
      world.set{body = id, tag = "rubble", motion = "dynamic", layer = layers.debris,
                mask = layers.level | layers.debris, velocity = velocity * brick.position.y}
      state.walls.rubble[id] = clock.after(rubble_seconds + math.random())
    end
  end
end

function walls.shoot(brick, direction)
  local shots = state.walls.shots
  shots[brick.data] = (shots[brick.data] or 0) + 1
  if shots[brick.data] == shots_to_break then collapse(brick.data, direction) end
end

-- Loosens each wall near a blast. The explosion itself then scatters the bricks.
function walls.blast(position)
  for _, id in ipairs(world.overlap{shape = blast_reach, position = position, mask = common.layers.level}.bodies) do
    local body = world.body(id)
    if body.tag == "brick" then collapse(body.data, vec(0, 0, 0)) end
  end
end

function walls.tick()
  for id, due in pairs(state.walls.rubble) do
    if world.tick() >= due then
      if world.body(id) then world.despawn(id) end
      state.walls.rubble[id] = nil
    end
  end
end

return walls
