return function(position)
  local wheels = {}
  for i = 1, 4 do
    wheels[i] = {position = {i % 2 * 1.6 - 0.8, -0.3, i < 3 and -1.3 or 1.3}, radius = 0.35, max_brake = 1500,
                 max_steer = i < 3 and 0.5 or 0, max_torque = i < 3 and 0 or 800}
  end
  return {tag = "car", shape = {type = "box", half_extents = {0.7, 0.25, 1.9}}, position = position, mass = 1000,
          vehicle = {wheels = wheels}}
end
