-- Everything here goes into the body's motion, so a difference in any of it changes the world's hash.
local flat = {type = "hull", points = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {0.5, 0, 0.5}}}
local long_key = ("k"):rep(2000)

-- Each error is raised below C++ frames that own memory.
local function failures(body, memory)
  local count = 0
  for _ = 1, 5 do
    local ran, why = pcall(world.ray_cast, {from = body.position, to = {0, 0, 0}, [long_key] = 1})
    assert(not ran, "an unknown key was accepted")
    count = count + #why
    assert(not pcall(world.emit, long_key, long_key))
  end
  assert(select(2, pcall(error, memory)) == memory)
  local ran, result = pcall(world.shape_cast, {shape = flat, from = body.position, to = {0, 0, 0}})
  assert(not ran or result.error, "a flat hull was accepted")
  return count
end

function control(body, input, memory)
  memory.phase = (memory.phase or 0) + 0.05 + input.axes[1] ^ 2 + math.random() / 100
  local weights, sum = {a = 0.1, b = 0.2, c = 0.3, [7] = 1e-9}, 0
  for _, weight in pairs(weights) do sum = sum * 1.1 + weight end
  local written = tonumber(("%.9g"):format(memory.phase)) + json.decode(json.encode{memory.phase})[1]
  written = written + #json.encode{2.0 ^ -(world.tick() % 90), 10.0 ^ (world.tick() % 30), -1 / memory.phase}
  local wave = math.sin(written) * math.cos(sum + failures(body, memory)) + math.atan(input.axes[2], 2)
  local pace = math.exp(wave / 3) ^ 0.7 * math.log(3 + wave)
  if body.tag == "car" then
    world.drive{body = body.id, throttle = math.min(pace / 2, 1), steer = math.sin(memory.phase / 9) / 2}
  else
    world.move{body = body.id, velocity = input.move * pace, jump = input.jump}
  end
end
