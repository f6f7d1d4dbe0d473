local car = require "car"

function rules.start()
  local body = car{0, 0.65, 0}
  body.name = "car"
  world.spawn(body)
  world.drive{body = "car", throttle = 0.25, steer = 0.8}
  for i = 1, 30 do
    local shape = i % 3 == 0 and {type = "sphere", radius = 0.4} or {type = "box", half_extents = {0.4, 0.4, 0.4}}
    world.spawn{name = "thing " .. i, shape = shape, position = {i % 6 * 1.1 - 4, 0.4, -3 - i // 6 * 1.1}, mass = 10}
  end
end

-- One thing in turn is kicked towards the car, each of them twice a second.
function rules.tick(tick)
  local thing = world.body("thing " .. tick % 30 + 1)
  local gap = world.body("car").position - thing.position
  world.impulse{body = thing.id, impulse = vec(gap.x, 0, gap.z):unit() * 25}
end
