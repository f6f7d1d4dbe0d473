-- The lobby, the places, the result and the bots.
local kit = require("heist.kit")

local function has_left(player)
  return function() return not player.present end
end

local function moves()
  local list = {}
  for index, move in ipairs(test.requests("move_player")) do list[index] = move.world .. " " .. move.team end
  return list
end

test.case("the lobby waits for a player, and sends even one to a match 8 s later", function()
  test.load("../heist.json")
  local spectator = test.join{name = "Cy", role = "spectator"}
  kit.step(10)
  test.equal({test.requests(), kit.figure(spectator)}, {{}})

  local ann = test.join("Ann")
  ann:input{move = {0, 0, -6}, jump = 5, held = kit.shoot, pressed = kit.grenade}
  kit.step(7.9)
  test.near(kit.figure(ann).position.y, 11, 0.01, "on the terrace")
  test.step_until(has_left(ann), 10)
  local match = test.requests("create_world")[1]
  test.equal({match.scene, match.params.mode, match.params.lobby}, {nil, "match", "main"})
  test.equal(moves(), {match.name .. " red", match.name .. " "})
end)

test.case("the lobby starts as many matches as its players need", function()
  test.load("../heist.json", {params = {team_size = 2, wait = 1}})
  for index = 1, 5 do test.join("Player " .. index) end
  kit.step(3)
  test.equal(moves(), {"main-1 red", "main-1 blue", "main-1 red", "main-1 blue", "main-2 red"})
end)

test.case("the team with more points wins when the clock runs out, and everyone goes back to the lobby", function()
  local ann, bob = kit.duel{seconds = 10, lobby = "hall"}
  local started = world.tick()
  kit.deliver(bob, 3)
  kit.deliver(ann, 1)
  test.step_until(test.result)
  test.equal({world.tick() - started, world.value("clock")}, {600, "0:00"})
  test.equal(test.result(), {winner = "blue", red = 1, blue = 3})
  test.equal(ann:received("result")[1].data, "Blue wins, 3 to 1")

  test.step_until(has_left(ann), 7 * 60)
  local lobby = test.requests("create_world")[1]
  test.equal({lobby.name, lobby.if_missing, lobby.params.mode, lobby.params.seconds}, {"hall", true, "lobby", 10})
  test.equal(moves(), {"hall ", "hall "})
end)

test.case("equal points are a draw, and a match with no lobby gets one, for latecomers too", function()
  local ann = kit.duel{seconds = 1}
  test.step_until(has_left(ann))
  test.equal(test.result(), {winner = "draw", red = 0, blue = 0})
  test.step_until(has_left(test.join("Cy")))
  test.equal(moves(), {"main-1 ", "main-1 ", "main-1 "})
end)

test.case("a reload keeps a load, a grenade in the air and the score", function()
  local ann, bob = kit.duel()
  kit.deliver(ann, 3)
  kit.hand_crate(bob, 1)
  ann:input{pressed = kit.grenade, aim = kit.east}
  test.step()
  test.reload()
  bob:input{pressed = kit.throw}
  test.step_until(function() return #bob:received("blast") == 1 end, 90)
  test.equal(world.bodies("load"), {})
  kit.deliver(ann, 1)
  test.equal(world.value("red"), "4")
end)

test.case("the match goes on when a carrier or a load falls out of the world", function()
  local ann, bob = kit.duel()
  local dropped = kit.hand_crate(ann, 1)
  world.despawn(kit.hand_crate(bob, 1))
  world.despawn(kit.figure(ann).id)
  test.step(2)
  test.equal({world.body(dropped).tag, kit.memory(ann).health, kit.memory(bob).load}, {"crate", 100})
end)

test.case("bots fill the empty places, and give them up to people", function()
  local ann = kit.duel{bots = true, team_size = 2}
  local function bots()
    local count = 0
    for _, player in ipairs(world.players()) do count = count + (player.bot and 1 or 0) end
    return count
  end
  test.equal(bots(), 2)
  ann:leave()
  test.step(2)
  test.equal(bots(), 3)
  for index = 1, 4 do test.join("Player " .. index) end
  test.step(2)
  test.equal({bots(), #world.bodies("red"), #world.bodies("blue")}, {0, 2, 2})
end)

test.case("bots score for both teams, crawl, break walls and knock each other out", function()
  test.load("../heist.json", {params = {mode = "match", seconds = 60}, seed = 1})
  local seen = {}
  while not test.result() do
    test.step(10)
    seen.rubble = seen.rubble or #world.bodies("rubble") > 0
    for _, id in ipairs(world.bodies("red")) do
      local body = world.body(id)
      seen.crouching = seen.crouching or body.shape["end"].y < 1
      seen.down = seen.down or not body.character
    end
  end
  test.equal(seen, {rubble = true, crouching = true, down = true})
  assert(test.result().red > 0 and test.result().blue > 0, json.encode(test.result()))
end)
