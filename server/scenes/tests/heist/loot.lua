-- Crates and stashes.
local kit = require("heist.kit")
local east, figure = kit.east, kit.figure

test.case("a load slows its carrier, who can neither crouch nor shoot", function()
  for points, speed in pairs{[1] = 5.4, [3] = 4.2} do
    local ann = kit.duel()
    kit.put(ann, -22, -6)
    kit.hand_crate(ann, points)
    ann:input{move = {0, 0, 6}, held = kit.crouch | kit.shoot, pressed = kit.grenade}
    kit.step(1.5)
    test.near(figure(ann).velocity.z, speed, 0.05)
    test.equal({kit.memory(ann).shot_at, world.bodies("grenade")}, {nil, {}})
  end
end)

test.case("a crate counts 1 and gold 3, and the shelf is restocked", function()
  local ann = kit.duel()
  kit.deliver(ann, 1)
  test.equal(world.value("red"), "1")
  kit.deliver(ann, 3)
  test.equal({world.value("red"), world.value("blue"), #world.bodies("crate")}, {"4", "0", 6})
  kit.step(8.1)
  test.equal(#world.bodies("crate"), 8)
end)

test.case("a crate can be thrown into the stash", function()
  local ann = kit.duel()
  local at = kit.stash("red").position
  local inward = vec(0, 0, at.z > 0 and -1 or 1)
  kit.put(ann, at.x, at.z + inward.z * 7)
  kit.hand_crate(ann, 1)
  ann:input{aim = -inward, pressed = kit.throw}
  test.step_until(function() return world.value("red") == "1" end, 90)
end)

test.case("a crate is not picked up through a wall, and one that nobody can reach is replaced", function()
  local ann = kit.duel()
  local crate = world.bodies("crate")[1]
  kit.put(ann, -13.56, 7)
  world.set{body = crate, position = {-12.44, 0.35, 7}}
  kit.step(0.5)
  test.equal(world.body(crate).tag, "crate")

  world.set{body = crate, position = {-26.6, 2.8, -4.5}} -- On the van.
  test.step_until(function() return not world.body(crate) end, 300)
  test.step_until(function() return #world.bodies("crate") == 8 end, 9 * 60)
end)

test.case("a carrier who leaves drops the crate", function()
  local ann = kit.duel()
  local crate = kit.hand_crate(ann, 1)
  ann:leave()
  kit.step(1.5)
  test.equal(world.body(crate).tag, "crate")
  test.near(world.body(crate).position.y, 0.35, 0.02)
end)

test.case("only its own team sees a stash and its loot, whatever team a watcher claims", function()
  local ann, bob = kit.duel{team_size = 1}
  local spectator = test.join{name = "Cy", role = "spectator", claims = {team = "red"}}
  local extra = test.join{name = "Di", claims = {team = "red"}}
  kit.deliver(ann, 1)
  for _, secret in ipairs{kit.stash("red").id, world.bodies("loot")[1]} do
    assert(ann:sees(secret))
    test.equal({bob:sees(secret), spectator:sees(secret), extra:sees(secret)}, {false, false, false})
  end
  test.equal({ann:sees(kit.stash("blue").id), bob:sees(kit.stash("blue").id)}, {false, true})
end)

test.case("a rival cannot feel a stash, and the seed moves it", function()
  local places, count = {}, 0
  for seed = 1, 6 do
    test.load("../heist.json", {params = {mode = "match", bots = false}, seed = seed})
    local at = json.encode(kit.stash("red").position)
    count, places[at] = count + (places[at] and 0 or 1), true
  end
  assert(count > 1, "the stash is always in one place")

  local ann, bob = kit.duel()
  kit.deliver(ann, 1)
  kit.put(ann, -22, 0)
  local loot = world.body(world.bodies("loot")[1]).position
  kit.put(bob, loot.x - 1.5, loot.z)
  bob:input{move = east * 6}
  kit.step(0.6)
  test.near({figure(bob).velocity, figure(bob).position.z}, {east * 6, loot.z}, 0.01)
end)

test.case("a rival's grenade knocks a crate out of a stash, and the team's own does not", function()
  local ann, bob = kit.duel()
  kit.deliver(ann, 1)
  kit.deliver(ann, 3)
  kit.put(ann, -22, 0)
  local at = kit.stash("red").position + vec(0, 0.2, 0)
  kit.blast_at(ann, at)
  test.equal(world.value("red"), "4")

  local before = #world.bodies("crate")
  kit.blast_at(bob, at)
  kit.step(3)
  test.equal({world.value("red"), #world.bodies("loot"), #world.bodies("crate")}, {"1", 1, before + 1})
end)
