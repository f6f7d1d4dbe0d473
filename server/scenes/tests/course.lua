-- Tests of the gallery's obstacle race. Run them with: tumble test server/scenes/tests/course.lua

local gravity, run_speed, swim_speed, jump_speed, belt_speed = 20, 6, 3.5, 8, 3
local forward, still = vec(0, 0, -run_speed), vec(0, 0, 0)

local function phase_is(phase)
  return function() return world.value("phase") == phase end
end

local function body_of(player)
  for _, id in ipairs(world.bodies("runner")) do
    local body = world.body(id)
    if body.owner == player.id then return body end
  end
end

local function put(player, position)
  world.set{body = body_of(player).id, position = position, velocity = still}
  test.step(2)
end

local function last(player, topic)
  local messages = player:received(topic)
  return messages[#messages].data
end

-- Starts a race without bots, and gives its players once they may run.
local function start_race(names, params)
  test.load("../course.json", {params = {bots = false, seconds = params and params.seconds}})
  local players = {}
  for index, name in ipairs(names) do players[index] = test.join(name) end
  test.step_until(phase_is("race"))
  return table.unpack(players)
end

local function run(player, move, ticks)
  player:input{move = move}
  test.step(ticks)
  return body_of(player)
end

local function stands_on(player, name)
  return function() return body_of(player).ground == world.body(name).id end
end

local function knock_over(player)
  put(player, {-2, 0, -10})
  test.step_until(function() return not body_of(player).enabled end, 180)
end

-- The race

test.case("nobody runs or shoves before the countdown ends, and all start level", function()
  test.load("../course.json", {params = {bots = false}})
  local ann, bob = test.join("Ann"), test.join("Bob")
  ann:input{move = forward, aim = {1, 0, 0}, pressed = 1}
  test.step(180)
  test.near({body_of(ann).position, body_of(bob).position}, {{-0.6, 0, 1}, {0.6, 0, 1}}, 1e-3)
  test.near(run(ann, forward, 20).velocity, forward, 0.01)
  local words = {}
  for index, message in ipairs(bob:received("countdown")) do words[index] = message.data end
  test.equal(words, {"3", "2", "1", "Go!"})
end)

test.case("places go by the finish, and then by distance when time is up, and a new race follows", function()
  local ann, bob, cy, di = start_race({"Ann", "Bob", "Cy", "Di"}, {seconds = 2})
  put(di, {0, 0, -32})
  test.step(56)
  -- Both cross in the same tick, but Cy is further past the line.
  world.set{body = body_of(bob).id, position = {-2, 0, -182}}
  put(cy, {2, 0, -183})
  test.step_until(phase_is("over"), 120)

  local result = test.result()
  test.equal(result.winner, "Cy")
  for rank, name in ipairs{"Cy", "Bob", "Di", "Ann"} do test.equal(result.places[rank].name, name) end
  test.near(result.places[1].seconds, 1, 3 / 60)
  test.equal(result.places[3], {name = "Di", bot = false, checkpoint = 1})
  test.equal(last(ann, "status"), "4th, out of time")
  test.step(5)
  assert(stands_on(cy, "Podium 1")() and stands_on(bob, "Podium 2")() and stands_on(di, "Podium 3")())

  test.step_until(phase_is("countdown"))
  test.step(5)
  assert(stands_on(cy, "Start")())
  test.equal(world.value("clock"), "0:02")
  test.step_until(phase_is("race"))
  put(ann, {0, 0, -183})
  test.step_until(phase_is("over"))
  test.equal(test.result().winner, "Ann")
end)

test.case("a race ends as soon as everyone is home", function()
  local ann = start_race{"Ann"}
  put(ann, {0, 0, -183})
  test.step_until(phase_is("over"), 2)
  test.equal(last(ann, "result"), "Ann wins!")
end)

test.case("a race that everyone has left has no result, and the next person starts afresh", function()
  start_race({"Ann"}, {seconds = 1}):leave()
  test.step(120)
  test.equal(test.result(), nil)
  test.join("Bob")
  test.equal({world.value("phase"), world.value("clock")}, {"countdown", "0:01"})
end)

test.case("a fall leads back to the furthest checkpoint", function()
  local ann = start_race{"Ann"}
  local function fall()
    put(ann, {20, -5, -100})
    test.step(30)
  end
  fall()
  assert(stands_on(ann, "Start")())
  put(ann, {0, 0, -62})
  put(ann, {0, 0, -32})
  fall()
  assert(stands_on(ann, "Pad 2")())
  test.equal(last(ann, "status"), "1st of 1, checkpoint 2 of 6")
end)

-- The obstacles

test.case("a spinning bar makes a jointed ragdoll, which gets up where it lies", function()
  local ann = start_race{"Ann"}
  knock_over(ann)
  local limbs = world.bodies("limb")
  test.equal(#limbs, 6)
  local trunk, head = limbs[1], limbs[2]
  test.equal({world.body(head).owner, world.body(head).data}, {ann.id, body_of(ann).data})

  local lowest, pose, standing = 1, {}, nil
  test.step_until(function()
    if body_of(ann).enabled then return true end
    local body = world.body(trunk)
    test.near((world.body(head).position - body.position):length(), 0.3, 0.02, "from the trunk to the neck")
    for index, limb in ipairs(limbs) do pose[index] = world.body(limb) end
    lowest, standing = math.min(lowest, (body.rotation * vec(0, 1, 0)).y), body
  end, 180)
  assert(lowest < 0.2, "it never fell over")
  test.near(standing.rotation * vec(0, 1, 0), vec(0, 1, 0), 0.01, "the trunk's axis")
  for _, limb in ipairs(pose) do test.near(math.abs(limb.rotation.w), 1, 0.02, limb.name .. " is straight") end
  test.near(body_of(ann).position, standing.position - vec(0, 0.75, 0), 0.01)
  test.equal(world.bodies("limb"), {})
end)

test.case("a ragdoll that finds no ground to get up on goes back to its checkpoint", function()
  local ann = start_race{"Ann"}
  knock_over(ann)
  for _, limb in ipairs(world.bodies("limb")) do world.set{body = limb, gravity_scale = 0, velocity = {0, 3, 0}} end
  test.step_until(stands_on(ann, "Start"), 300)
end)

test.case("a runner that has just got up is safe for a moment, and no longer", function()
  local ann = start_race{"Ann"}
  knock_over(ann)
  test.step_until(function() return body_of(ann).enabled end)
  local bar = world.body("Spinner 1")
  put(ann, vec(0, 0, -10) + bar.rotation * vec(3, 0, -1))
  test.step(60)
  assert(body_of(ann).enabled, "the bar should have passed through")
  test.step_until(function() return not body_of(ann).enabled end, 180)
end)

test.case("a jump clears a spinning bar", function()
  local ann = start_race{"Ann"}
  -- The bar turns at 1.1 rad/s, so it is 0.4 s away, which is the top of a jump.
  put(ann, vec(0, 0, -10) + world.body("Spinner 1").rotation * quat.euler(0.48, 0, 0) * vec(4, 0, 0))
  ann:input{jump = 1}
  test.step(24)
  test.near(body_of(ann).position.y, jump_speed ^ 2 / (2 * gravity), 0.08)
  test.step(40)
  assert(body_of(ann).enabled and body_of(ann).grounded)
end)

test.case("the windmill knocks a runner off the bridge, and it returns to its checkpoint", function()
  local ann = start_race{"Ann"}
  put(ann, {0, 0, -164})
  put(ann, {1.5, 0, -173})
  test.step_until(function() return not body_of(ann).enabled end, 90)
  test.step_until(stands_on(ann, "Pad 6"), 180)
  test.equal(#ann:received("splash"), 1)
  test.equal(world.bodies("limb"), {})
end)

test.case("a belt adds its speed to a runner's", function()
  local ann = start_race{"Ann"}
  local function gain_at(position)
    put(ann, position)
    return run(ann, forward, 30).velocity - forward
  end
  test.near(gain_at{0, 0, -36}, {0, 0, -belt_speed}, 0.05)
  test.near(gain_at{3, 0, -38}, {0, 0, belt_speed}, 0.05)
  test.near(gain_at{2, 0, -53.5}, {-belt_speed, 0, 0}, 0.05)
end)

test.case("on ice a runner speeds up at only μ g, and slides on", function()
  local ann = start_race{"Ann"}
  local grip = math.sqrt(4 * 0.012) * gravity
  put(ann, {1.5, 0, -66})
  test.near(run(ann, forward, 60).velocity.z, -grip, 0.1)
  test.near(run(ann, still, 30).velocity.z, -grip / 2, 0.1)
end)

test.case("a moving platform carries a runner across and back", function()
  local ann = start_race{"Ann"}
  put(ann, world.body("Ferry 1").position + vec(0, 0.5, 0))
  local left, right = 0, 0
  for _ = 1, 36 do
    local x = run(ann, still, 10).position.x
    left, right = math.min(left, x), math.max(right, x)
  end
  test.near({left, right}, {-2.5, 2.5}, 0.2)
end)

test.case("a runner jumps up through the one-way shelves, one at a time", function()
  local ann = start_race{"Ann"}
  put(ann, {0, 0, -121.5})
  for shelf = 1, 3 do
    ann:input{jump = 1}
    test.step(45)
    assert(stands_on(ann, "Shelf " .. shelf)(), "shelf " .. shelf)
  end
end)

test.case("a runner floats, swims slowly against the current, and wades out", function()
  local ann = start_race{"Ann"}
  put(ann, {4, -1, -141})
  local body = run(ann, forward, 180)
  assert(not body.grounded and body.position.y > -1.5, "its head should be above the water")
  test.near(body.velocity.z, 0.5 - swim_speed, 0.1)
  test.step_until(stands_on(ann, "Pad 6"), 300)
end)

test.case("a swimmer can jump onto a raft", function()
  local ann = start_race{"Ann"}
  put(ann, {-1, -1.3, -140})
  run(ann, forward, 60)
  ann:input{move = forward, jump = 1}
  test.step_until(stands_on(ann, "Raft 1"), 60)
end)

test.case("a jump counts just after an edge, but not in mid-air", function()
  local ann = start_race{"Ann"}
  for ticks_late, counts in pairs{[3] = true, [10] = false} do
    put(ann, {3, 0, -32})
    ann:input{move = {run_speed, 0, 0}}
    test.step_until(function() return not body_of(ann).grounded end)
    test.step(ticks_late)
    ann:input{jump = 1}
    test.step()
    test.equal(body_of(ann).velocity.y > 0, counts, ticks_late .. " ticks late")
  end
end)

test.case("a shove throws the runner ahead, and takes time to charge", function()
  local ann, bob = start_race{"Ann", "Bob"}
  local function shove(aim)
    put(ann, {0, 0, -31})
    put(bob, {0, 0, -32})
    ann:input{aim = aim, pressed = 1}
    test.step()
    return body_of(bob).velocity.z
  end
  test.near(shove{0, 0, -1}, -7, 0.3)
  test.near(shove{0, 0, -1}, 0, 0.01, "too soon")
  test.step(90)
  test.near(shove{0, 0, 1}, 0, 0.01, "facing away")
end)

-- Coming and going, and mischief

test.case("silly input gains nothing, and commands are refused", function()
  local ann = start_race{"Ann"}
  put(ann, {-4, 0, -32})
  ann:input{move = {1e6, 1e6, 0}, aim = {0, 1e30, 0}, jump = 1e6, held = 0xffffffff, pressed = 0xfffffffe}
  test.step(24)
  test.near(body_of(ann).position.y, jump_speed ^ 2 / (2 * gravity), 0.08)
  test.near(body_of(ann).velocity.x, run_speed, 0.01)
  ann:input{pressed = 1}
  test.step()
  local done, reason = ann:command{type = "set", body = body_of(ann).id, position = {0, 0, -185}}
  test.equal({done, reason}, {false, "on the course you may only run, jump and shove"})

  knock_over(ann)
  ann:input{body = world.bodies("limb")[1], move = {0, 1e6, 0}, jump = 9, pressed = 1}
  test.step_until(function() return #world.bodies("limb") == 0 end, 180)
end)

test.case("a ragdoll outlasts a reload, and goes with its player", function()
  local ann, bob = start_race{"Ann", "Bob"}
  knock_over(ann)
  test.reload()
  test.step_until(function() return body_of(ann).enabled end, 180)
  knock_over(bob)
  bob:leave()
  test.step()
  test.equal({#world.bodies("limb"), #world.bodies("runner")}, {0, 1})
end)

test.case("bots give way to people, and those left over wait for a place", function()
  test.load("../course.json", {params = {places = 2}})
  local watcher = test.join{name = "Eve", role = "spectator"}
  test.step_until(phase_is("race"))
  test.equal({#world.bodies("runner"), body_of(watcher)}, {2})

  local ann = test.join("Ann")
  test.step_until(phase_is("countdown"), 1)
  test.step_until(phase_is("race"))
  local bob, cy = test.join("Bob"), test.join("Cy")
  test.step(2)
  test.equal(world.value("phase"), "race", "a second person does not restart the race")
  assert(body_of(ann) and stands_on(bob, "Start")() and not body_of(cy))
  test.equal(#cy:received("full"), 1)
  test.equal(#world.players(), 4, "no bot is left")

  ann:leave()
  bob:leave()
  test.step(2)
  assert(body_of(cy))
  test.equal(#world.bodies("runner"), 2, "a bot has the other place")
end)

test.case("every bot gets round the whole course", function()
  test.load("../course.json", {seed = 1})
  test.step_until(phase_is("over"), 125 * 60)
  local places = test.result().places
  test.equal(#places, 6)
  -- The line is 182 m away, and only 18 m of belts and the slope are faster than running.
  for _, place in ipairs(places) do assert(place.bot and place.seconds > 25, place.name .. " did not finish") end
end)
