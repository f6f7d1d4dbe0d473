-- What the tests of heist share. Red starts in the western yard, at -X, and the bank's front door is at x = -13.
local kit = {shoot = 1, grenade = 2, crouch = 4, throw = 8, east = vec(1, 0, 0)}

function kit.step(seconds)
  test.step(seconds * world.tick_rate())
end

function kit.phase_is(phase)
  return function() return world.value("phase") == phase end
end

-- Starts a match with no bots, and gives a red player and a blue one once play has begun.
function kit.duel(params, seed)
  params = params or {}
  params.mode, params.bots = "match", params.bots or false
  test.load("../heist.json", {params = params, seed = seed})
  local ann, bob = test.join("Ann"), test.join("Bob")
  test.step_until(kit.phase_is("play"))
  return ann, bob
end

function kit.figure(player)
  for _, tag in ipairs{"red", "blue", "guest"} do
    for _, id in ipairs(world.bodies(tag)) do
      if world.body(id).owner == player.id then return world.body(id) end
    end
  end
end

function kit.memory(player)
  return world.memory(kit.figure(player).id)
end

function kit.put(player, x, z)
  world.set{body = kit.figure(player).id, position = {x, 0, z}}
  test.step()
end

function kit.stash(team)
  for _, id in ipairs(world.bodies("stash")) do
    if world.body(id).visible_to.teams[1] == team then return world.body(id) end
  end
end

-- Drops a crate that is worth so many points in front of a player, and gives its id once the player has picked it up.
function kit.hand_crate(player, points)
  for _, id in ipairs(world.bodies("crate")) do
    if world.body(id).data == tostring(points) then
      world.set{body = id, position = kit.figure(player).position + vec(0, 0.36, 0.8)}
      test.step_until(function() return world.body(id).tag == "load" end, 60)
      return id
    end
  end
  error("there is no such crate")
end

function kit.deliver(player, points)
  local at = kit.stash(player.team).position
  kit.put(player, at.x * 0.9, at.z * 0.4)
  local crate = kit.hand_crate(player, points)
  player:input{move = (at - kit.figure(player).position):unit() * 6}
  test.step_until(function() return not world.body(crate) end, 180)
  player:input{}
end

-- Throws a grenade at the player's own feet, then moves it to a position, and waits for the blast.
function kit.blast_at(player, position)
  player:input{pressed = kit.grenade, aim = {0, -1, 0}}
  test.step()
  local grenade = world.bodies("grenade")[1]
  world.set{body = grenade, position = position, velocity = {0, 0, 0}}
  test.step_until(function() return not world.body(grenade) end, 90)
end

return kit
