local car = require "car"

function rules.start()
  math.randomseed(1)
  for i = 1, 24 do
    -- Clouds of points, and prisms, whose flat faces Qhull must merge.
    local points = {}
    for k = 1, 8 + 2 * i do
      local angle = k // 2 * 2 * math.pi / (4 + i)
      points[k] = i % 2 == 0 and {math.random() - 0.5, math.random() - 0.5, math.random() - 0.5}
        or {0.4 * math.cos(angle), k % 2 * 0.5, 0.4 * math.sin(angle)}
    end
    world.spawn{shape = {type = "hull", points = points}, position = {i % 6 * 1.5 - 4, 1 + i // 6, i % 4 - 3}, mass = 8}
  end
end

function rules.join(player)
  local walker = {shape = {type = "capsule", start = {0, 0.4, 0}, ["end"] = {0, 1.4, 0}, radius = 0.4},
                  position = {-6, 0, -1}, character = {acceleration = 20, push_force = 300}}
  world.spawn(player.id == 1 and walker or car{4, 0.65, 6}, player.id)
end
