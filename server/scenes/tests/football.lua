-- Tests of the gallery's football. Run them with: tumble test server/scenes/tests/football.lua

local function start_match()
  test.load("../football.json")
  return test.join("Ann"), test.join("Bob")
end

local function phase_is(phase)
  return function() return world.value("phase") == phase end
end

-- Red attacks the goal at +X.
local function score_for_red()
  world.set{body = "ball", position = {16, 0.4, 0}, velocity = {10, 0, 0}}
  test.step_until(function() return world.value("phase") ~= "play" end, 60)
end

test.case("players fill the teams evenly, and spectators watch", function()
  local ann, bob = start_match()
  local watcher = test.join{name = "Cy", role = "spectator"}
  test.equal(world.body("red 1").owner, ann.id)
  test.equal(world.body("blue 1").owner, bob.id)
  test.equal(#world.bodies("red") + #world.bodies("blue"), 2)
  test.equal(bob:received(), {{topic = "welcome", data = "You play for blue. Kick with button 1"}})
  test.equal(watcher:received(), {})

  ann:leave()
  test.equal(world.body("red 1"), nil)
  test.equal(test.join("Di").id, world.body("red 1").owner, "the free shirt")
end)

test.case("a player may run, but not cheat", function()
  local ann = start_match()
  local from = world.body("red 1").position
  ann:input{move = {0, 0, 5}}
  test.step(60)
  test.near(world.body("red 1").position, from + vec(0, 0, 5), 0.1)

  ann:input{move = {0, 0, 50}}
  test.step()
  test.equal(ann.refusal, "nobody is that fast")
  local done, reason = ann:command{type = "impulse", body = "ball", impulse = {60, 0, 0}}
  test.equal({done, reason}, {false, "in football you may only run, jump and kick"})
end)

test.case("only a ball within reach is kicked, and a goal names its kicker", function()
  local ann, bob = start_match()
  world.set{body = "ball", position = {12, 0.4, 0}}
  ann:input{aim = {1, 0, 0}, pressed = 1}
  test.step()
  test.near(world.body("ball").velocity.x, 0, 1e-3)

  world.set{body = "red 1", position = {11, 0, 0}}
  ann:input{aim = {1, 0, 0}, pressed = 1}
  test.step_until(phase_is("goal"), 120)
  test.equal(bob:received("goal")[1].data, "Goal for red, kicked by Ann")
end)

test.case("three goals win, even across a reload, and then a new match starts", function()
  start_match()
  for _ = 1, 2 do
    score_for_red()
    test.reload()
    test.equal(test.step_until(phase_is("play")), 2.5 * 60 + 1, "the ticks until the kick-off")
  end
  score_for_red()
  test.equal(world.value("phase"), "red wins")
  test.equal(test.state().score, {red = 3, blue = 0})
  test.step_until(phase_is("play"))
  test.equal(world.value("red"), "0")
end)
