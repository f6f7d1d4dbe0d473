-- Shots, grenades and brick walls.
local kit = require("heist.kit")
local east, figure = kit.east, kit.figure

local function health(player)
  return kit.memory(player).health
end

-- Puts Bob 6 m east of Ann, in the open.
local function face_off()
  local ann, bob = kit.duel()
  kit.put(ann, -24, 0)
  kit.put(bob, -18, 0)
  return ann, bob
end

local function fire(player, lag)
  player:input{aim = east, pressed = kit.shoot, lag = lag}
  kit.step(0.25)
end

test.case("five shots in a second knock a rival out, who drops its crate and comes back after 3 s", function()
  local ann, bob = face_off()
  local crate, first = kit.hand_crate(bob, 1), figure(bob).id
  ann:input{aim = east, held = kit.shoot}
  test.equal(test.step_until(function() return health(bob) == 0 end), 61)
  test.equal({figure(bob).character, world.body(crate).tag}, {false, "crate"})
  test.equal(table.remove(bob:received("status")).data, "Ann knocked you out")
  test.equal(ann:received("knockout")[1].data, "You knocked out Bob")

  ann:input{}
  test.equal(test.step_until(function() return figure(bob).id ~= first end), 180)
  test.near({figure(bob).position, health(bob)}, {{22.5, 0, 0}, 100}, 0.01)
end)

test.case("a shot hits a runner where the shooter saw it", function()
  for lag, left in pairs{[0] = 100, [12] = 80} do
    local ann, bob = face_off()
    kit.put(bob, -18, -3)
    bob:input{move = {0, 0, 6}}
    test.step_until(function() return figure(bob).position.z >= 0 end)
    test.step(12) -- Bob is now 1.2 m past the line of fire.
    fire(ann, lag)
    test.equal(health(bob), left, "with a lag of " .. lag)
  end
end)

test.case("a shot passes over a crouching rival, unless the shooter still saw it standing", function()
  for lag, left in pairs{[0] = 100, [12] = 80} do
    local ann, bob = face_off()
    kit.step(0.5)
    bob:input{held = kit.crouch}
    test.step(6)
    fire(ann, lag)
    test.equal(health(bob), left, "with a lag of " .. lag)
  end
end)

test.case("a shot passes through a team-mate, but not through a door", function()
  local ann, bob = face_off()
  local mate = test.join{name = "Cy", team = "red"}
  kit.put(mate, -21, 0)
  fire(ann)
  test.equal({health(mate), health(bob)}, {100, 80})

  kit.put(ann, -15, 0.6)
  kit.put(bob, -11, 0.6)
  fire(ann)
  test.equal(health(bob), 80)
end)

test.case("a grenade goes off after 1.3 s, and the next is ready after 8 s", function()
  local ann, bob = kit.duel()
  local function throws()
    ann:input{aim = east, pressed = kit.grenade}
    test.step()
    return #world.bodies("grenade") == 1
  end
  assert(throws())
  test.equal(test.step_until(function() return #bob:received("blast") == 1 end), 78)
  kit.step(6.5)
  assert(not throws())
  kit.step(0.3)
  assert(throws())
end)

test.case("a blast hurts rivals by their distance, shoves everyone, and is stopped by a wall", function()
  local ann, bob = face_off()
  kit.put(ann, -22, 0)
  kit.blast_at(ann, {-20, 0.15, 0})
  -- Bob's chest is 2 m along and 0.94 m up from it, so he loses 140 × (1 - 2.21 / 4).
  test.near({health(ann), health(bob)}, {100, 100 - 62.7}, 1)
  assert(figure(ann).velocity.x < -1 and figure(bob).velocity.x > 1)

  ann, bob = face_off()
  kit.put(bob, -12.3, 7)
  kit.blast_at(ann, {-13.6, 0.15, 7})
  test.equal(health(bob), 100)
end)

test.case("a grenade still knocks a rival out after its thrower has left", function()
  local ann, bob = face_off()
  ann:input{pressed = kit.grenade}
  test.step()
  world.set{body = world.bodies("grenade")[1], position = {-18.5, 0.15, 0}, velocity = {0, 0, 0}}
  ann:leave()
  test.step_until(function() return health(bob) == 0 end, 90)
end)

test.case("a brick wall stops a figure until a grenade or eight shots break it", function()
  local function shoot_it(ann)
    for _ = 1, 7 do fire(ann) end
    test.equal(#world.bodies("rubble"), 0)
    fire(ann)
  end
  local function blow_it_up(ann)
    kit.put(ann, -11, 2.5)
    ann:input{aim = east, pressed = kit.grenade}
    kit.step(1.4)
  end
  for _, break_it in ipairs{shoot_it, blow_it_up} do
    local ann = kit.duel()
    local bricks = #world.bodies("brick")
    kit.put(ann, -7, 2.5)
    ann:input{move = east * 6}
    kit.step(1)
    assert(figure(ann).position.x < -5.4)

    break_it(ann)
    test.equal(#world.bodies("brick"), bricks * 3 / 4, "one wall of the four")
    ann:input{move = east * 6}
    test.step_until(function() return figure(ann).position.x > -4 end, 120)
    ann:input{}
    kit.step(5)
    test.equal(#world.bodies("rubble"), 0)
  end
end)
