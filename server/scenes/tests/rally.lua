-- Tests of the gallery's rally. Run them with: tumble test server/scenes/tests/rally.lua

local BOOST, JUMP = 1, 2
local FORWARD, STILL, UP = vec(0, 0, -1), vec(0, 0, 0), vec(0, 1, 0)

local function until_phase(phase, ticks)
  return test.step_until(function() return world.value("phase") == phase end, ticks)
end

-- Ann has the car "red 1", and nobody else is on the pitch.
local function play_alone(params)
  params = params or {}
  params.bots = false
  test.load("../rally.json", {params = params})
  local ann = test.join("Ann")
  ann:input{}
  until_phase("play")
  return ann
end

local function place(body, position, rotation, velocity)
  world.set{body = body, position = position, rotation = rotation or quat.identity(), velocity = velocity or STILL,
            angular_velocity = STILL}
end

local function car() return world.body("red 1") end
local function roof() return car().rotation * UP end
local function boost() return world.memory("red 1").boost end

local function last(player, topic)
  local messages = player:received(topic)
  return messages[#messages].data
end

-- Red attacks the goal at -Z.
local function score_for(team)
  local way = team == "red" and FORWARD or FORWARD * -1
  place("ball", way * 40 + vec(5, 1.5, 0), nil, way * 20)
  test.step_until(function() return world.value("phase") == "goal" end, 30)
end

-- The most that `measure` gives in so many ticks.
local function most(ticks, measure)
  local highest = -math.huge
  for _ = 1, ticks do
    test.step()
    highest = math.max(highest, measure())
  end
  return highest
end

local function height() return car().position.y end
local function speed() return car().velocity:length() end

local function drivers()
  local names = {}
  for _, player in ipairs(world.players()) do names[player.id] = player.bot and "bot" or player.name end
  local list = {}
  for index, name in ipairs{"red 1", "blue 1", "red 2", "blue 2"} do list[index] = names[world.body(name).owner] end
  return list
end

test.case("the cars wait for the countdown, and then a straight run hits the ball", function()
  test.load("../rally.json", {params = {bots = false}})
  local ann = test.join("Ann")
  local spot = car().position
  ann:input{move = FORWARD, held = BOOST, pressed = JUMP}
  test.step(3 * 60)
  test.near(car().position, spot, 0.1)
  test.equal(world.value("clock"), "3:00")
  test.step_until(function() return world.body("ball").velocity:length() > 20 end, 3 * 60)
  local calls = {}
  for index, message in ipairs(ann:received("countdown")) do calls[index] = message.data end
  test.equal(calls, {"3", "2", "1", "Go!"})
end)

test.case("the engine gives 20 m/s, and boost gives 30 m/s for a third of the tank a second", function()
  local ann = play_alone()
  place("red 1", {6, 0.6, 38})
  ann:input{move = FORWARD}
  test.near(most(150, speed), 20, 0.5)
  local before = boost()
  ann:input{move = FORWARD, held = BOOST}
  test.near(most(60, speed), 30, 0.5)
  test.near(boost(), before - 33, 1e-6)

  world.set_memory("red 1", "boost", 0)
  place("red 1", {6, 0.6, 38})
  ann:input{held = BOOST}
  assert(most(30, speed) < 1, "an empty tank must not push")
end)

test.case("a car can jump twice, but no more", function()
  local ann = play_alone()
  local function height_of(jumps)
    place("red 1", {6, 0.6, 25})
    test.step(30)
    local rest, top = height(), 0
    for _ = 1, jumps do
      ann:input{pressed = JUMP}
      top = math.max(top, most(28, height))
    end
    return math.max(top, most(60, height)) - rest
  end
  -- A jump of 6.5 m/s rises v² / 2g, in 28 ticks. The springs add a little.
  local one = 6.5 ^ 2 / (2 * 14)
  test.near(height_of(1), one, 0.15)
  test.near(height_of(2), 2 * one, 0.2)
  test.near(height_of(3), 2 * one, 0.2)
end)

test.case("a second jump with the stick pushed is a flip, which lands on its wheels", function()
  local ann = play_alone()
  place("red 1", {6, 0.6, 25})
  test.step(30)
  for _ = 1, 2 do
    ann:input{axes = {0, 1, 0, 0}, pressed = JUMP}
    test.step(12)
  end
  test.near(car().velocity.z, -7, 0.1)
  assert(most(40, function() return -roof().y end) > 0.9, "it must turn over")
  test.step(60)
  test.near(roof(), UP, 0.05)
end)

test.case("a car flies on its boost with its nose up", function()
  local ann = play_alone()
  ann:input{axes = {0, -1, 0, 0}, held = BOOST, pressed = JUMP}
  assert(most(85, height) > 5, "it must rise above two jumps")
end)

test.case("a car gets up from its roof, its side and its tail", function()
  play_alone()
  for _, rotation in ipairs{quat.euler(0, 0, math.pi), quat.euler(0, 0, math.pi / 2), quat.euler(0, math.pi / 2, 0)} do
    place("red 1", {6, 1.7, 25}, rotation)
    test.step(120)
    test.near(roof(), UP, 0.01)
  end
end)

test.case("a car drives up the curved wall, and flies off a ramp", function()
  local ann = play_alone()
  ann:input{move = FORWARD}
  place("red 1", {12, 0.6, 22}, quat.look(vec(1, 0, 0)), {18, 0, 0})
  test.step_until(function() return height() > 8 end, 120)
  test.near(roof(), {-1, 0, 0}, 0.05)

  place("red 1", {17, 0.6, 12}, nil, FORWARD * 20)
  test.step_until(function() return car().position.z < -6 end, 120)
  assert(height() > 2, "it must still be in the air at the ramp's far end")
end)

test.case("a pad fills the tank, and is gone for six seconds", function()
  play_alone()
  place("red 1", {18, 0.6, 30})
  test.step(2)
  test.equal(boost(), 100)
  world.set_memory("red 1", "boost", 0)
  -- The tank also fills by itself, but only to 24 in that time.
  test.near(test.step_until(function() return boost() == 100 end), 6 * 60, 3)
end)

test.case("a goal needs the whole ball, names its scorer, and is followed by a kick-off", function()
  local ann = play_alone()
  place("ball", {0, 1.5, -43.4})
  place("red 1", {0, 0.6, -30})
  test.step(10)
  test.equal(world.value("red"), "0")
  ann:input{move = FORWARD}
  until_phase("goal", 180)
  test.equal({world.value("red"), world.value("blue"), last(ann, "goal")}, {"1", "0", "Goal for red, by Ann"})

  local time = world.value("clock")
  until_phase("kick-off")
  test.equal(world.value("clock"), time)
  test.near(world.body("ball").position, {0, 1.5, 0}, 0.01)
  test.near(car().position, world.marker("red 1").position, 0.05)
end)

test.case("the leader wins when time is up, even across reloads, and then a new match begins", function()
  local ann = play_alone{seconds = 2}
  for _, team in ipairs{"blue", "red"} do
    score_for(team)
    test.reload()
    until_phase("over")
    test.equal({test.result().winner, test.result().goals}, {team, {{team = team}}})
    test.reload()
    until_phase("play")
    test.equal({world.value("red"), world.value("blue"), world.value("clock")}, {"0", "0", "0:02"})
  end
  test.equal(last(ann, "result"), "Red wins, 1 to 0")
end)

test.case("a level match goes to overtime, which a goal ends, or else it is a draw", function()
  play_alone{seconds = 1, overtime = 2}
  until_phase("kick-off")
  test.equal({world.value("overtime"), world.value("clock")}, {"next goal wins", "0:02"})
  until_phase("play")
  score_for("blue")
  until_phase("over", 3 * 60 + 1)
  test.equal({test.result().winner, test.result().overtime}, {"blue", true})

  until_phase("play")
  test.equal(world.value("overtime"), nil)
  until_phase("over")
  test.equal(test.result().winner, "draw")
end)

test.case("people take the bots' places, wait if there is none, and leave them to bots", function()
  test.load("../rally.json")
  test.step()
  local watcher = test.join{name = "Sam", role = "spectator"}
  test.equal(drivers(), {"bot", "bot", "bot", "bot"})
  local people = {}
  for index, name in ipairs{"Ann", "Bob", "Cy", "Di", "Ed"} do people[index] = test.join(name) end
  test.equal(drivers(), {"Ann", "Bob", "Cy", "Di"})
  test.equal(#people[5]:received("full"), 1)

  until_phase("play")
  people[2]:leave()
  people[3]:leave()
  watcher:leave()
  test.step()
  test.equal(drivers(), {"Ann", "Ed", "bot", "Di"})
  test.equal(world.value("phase"), "play")
end)

test.case("the first person to come gets a new match, and the second joins that one", function()
  test.load("../rally.json")
  until_phase("play")
  score_for("blue")
  test.join("Ann")
  test.equal({world.value("phase"), world.value("blue")}, {"kick-off", "0"})
  until_phase("play")
  test.join("Bob")
  test.equal(world.value("phase"), "play")
end)

test.case("silly input is no faster, and commands are refused", function()
  local ann = play_alone()
  place("red 1", {6, 0.6, 38})
  ann:input{move = {0, -1e9, -1e9}, aim = {1e9, 0, 0}, held = 0xffffffff, jump = 1e9, axes = {1, 1, 1, 1}}
  assert(most(120, speed) < 30.5)
  test.equal(ann.refusal, nil)
  for _, command in ipairs{
    {type = "impulse", body = "ball", impulse = {0, 0, -900}},
    {type = "set", body = "red 1", position = {0, 1, -30}},
    {type = "despawn", body = "red 1"},
    {type = "spawn", body = {tag = "ball", shape = {type = "sphere", radius = 1}}},
  } do
    test.equal({ann:command(command)}, {false, "in rally you may only drive"}, command.type)
  end
end)

test.case("bots score against a team that stands still", function()
  test.load("../rally.json")
  test.join{name = "Ann", team = "red"}
  test.join{name = "Bob", team = "red"}
  until_phase("goal", 30 * 60)
  test.equal({world.value("red"), world.value("blue")}, {"0", "1"})
end)

test.case("bots do not leave the ball to people who stand still", function()
  test.load("../rally.json")
  test.join("Ann")
  test.join("Bob")
  until_phase("play")
  test.step_until(function() return world.body("ball").velocity:length() > 1 end, 10 * 60)
end)

test.case("a bot saves shots that go in without it", function()
  for _, bots in ipairs{false, true} do
    for _, x in ipairs{-5, 0, 5} do
      test.load("../rally.json", {params = {bots = bots, team_size = 1}})
      test.join("Ann")
      until_phase("play")
      if bots then place("blue 1", {0, 0.6, -38}, quat.look(FORWARD * -1)) end
      place("ball", {x, 1.5, -12}, nil, FORWARD * 22)
      test.step(3 * 60)
      test.equal(world.value("red"), bots and "0" or "1", "red's goals from x = " .. x)
    end
  end
end)

test.case("six bots play a match to its end", function()
  test.load("../rally.json", {params = {seconds = 30, overtime = 0, team_size = 3}})
  until_phase("over", 120 * 60)
  local result = test.result()
  test.equal(#result.goals, result.score.red + result.score.blue)
  test.equal(#world.bodies("red") + #world.bodies("blue"), 6)
end)
