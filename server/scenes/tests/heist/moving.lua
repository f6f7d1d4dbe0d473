-- Running, crouching and doors.
local kit = require("heist.kit")
local east, figure = kit.east, kit.figure

test.case("nobody moves before the start, and nobody runs faster than 6 m/s", function()
  test.load("../heist.json", {params = {mode = "match", bots = false}})
  local ann = test.join("Ann")
  local from = figure(ann).position
  ann:input{move = {0, 400, 400}}
  test.step_until(kit.phase_is("play"))
  test.near(figure(ann).position, from, 0.05)
  kit.step(0.5)
  test.near(figure(ann).velocity, {0, 0, 6}, 0.01)
end)

test.case("a figure turns to its aim", function()
  local ann = kit.duel()
  ann:input{aim = {0, 0.5, 1}}
  kit.step(0.5)
  test.near(figure(ann).rotation * vec(0, 0, -1), {0, 0, 1}, 0.02)
end)

test.case("a vent lets only a crouching figure through, and there is no standing up in it", function()
  local ann = kit.duel()
  kit.put(ann, -15, -6)
  ann:input{move = east * 6}
  kit.step(1)
  assert(figure(ann).position.x < -13.2, "the wall stops a standing figure")

  ann:input{move = east * 6, held = kit.crouch}
  test.step_until(function() return figure(ann).position.x > -13.15 end, 60)
  ann:input{}
  kit.step(0.5)
  test.near(figure(ann).shape["end"].y, 0.65, 1e-3, "still crouching")

  ann:input{move = east * 6}
  kit.step(1)
  test.near(figure(ann).shape["end"].y, 1.45, 1e-3, "standing again")
end)

test.case("doors swing open for a carrier, and close behind it", function()
  local ann = kit.duel()
  local function widest_door()
    local widest = 0
    for _, id in ipairs(world.bodies("door")) do
      local hinge = world.body(id).name .. "/hinge"
      widest = math.max(widest, math.abs(world.joint_state{joint = hinge}.position))
    end
    return widest
  end
  kit.put(ann, -11, 0)
  local crate = kit.hand_crate(ann, 3)
  ann:input{move = -east * 6, aim = -east}
  test.step_until(function() return widest_door() > 0.7 end, 60)
  test.step_until(function() return figure(ann).position.x < -16 end, 90)
  test.near(world.body(crate).position - figure(ann).position, {0, 2.2, 0}, 0.05)
  ann:input{}
  test.step_until(function() return widest_door() < 0.05 end, 240)
end)

test.case("silly input and commands change nothing", function()
  local ann, bob = kit.duel()
  local from = figure(ann).position
  for _, aim in ipairs{{0, 0, 0}, {0, 1, 0}, {3e38, -3e38, 3e38}, {1e-40, 0, 0}} do
    ann:input{aim = aim, held = 0xffffffff, pressed = 0xffffffff, jump = 1e30, move = {0, 3e38, 0}, lag = 1e9}
    kit.step(0.25)
    test.equal(ann.refusal, nil)
  end
  test.near(figure(ann).position, from, 0.01)
  test.equal(#world.bodies("grenade"), 1)

  ann:input{body = figure(bob).id, move = east * 6}
  test.step()
  assert(ann.refusal:find("is not the player's own"))
  for _, command in ipairs{
    {type = "set", body = figure(ann).id, position = {0, 0, 0}},
    {type = "set_tag", body = figure(ann).id, tag = "blue"},
    {type = "spawn", body = {tag = "crate", data = "99", shape = {type = "sphere", radius = 1}}},
    {type = "ray_cast", from = {0, 1, 0}, to = {30, 1, 0}},
  } do
    test.equal({ann:command(command)}, {false, "in heist you may only use the game's controls"})
  end
  assert(not ann:message("score", 99))
end)
