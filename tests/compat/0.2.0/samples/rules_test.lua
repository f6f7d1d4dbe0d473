-- For `tumble test`. It uses all of `test`, and what is new in the library and in `world`.
local tuning = require("lib.tuning")
local near, equal = test.near, test.equal
local ball = {type = "sphere", radius = 0.5}

local function body_of(player)
  for _, id in ipairs(world.bodies("runner")) do
    if world.body(id).owner == player.id then return world.body(id) end
  end
end

test.case("the library", function()
  local quarter, half = quat.axis_angle({0, 1, 0}, math.pi / 2), quat(0, 1, 0, 0)
  near(quarter * vec(1, 0, 0), {0, 0, -1}, 1e-6, "the right-hand rule")
  near(quarter:inverse():rotate({1, 0, 0}), {0, 0, 1}, 1e-6)
  near({quarter:to_axis_angle()}, {{0, 1, 0}, math.pi / 2}, 1e-6)
  for _, same in ipairs{quat.euler(math.pi / 2, 0, 0), quat.from_to({1, 0, 0}, {0, 0, -1}),
                        quat.look({-1, 0, 0}, {0, 1, 0}), quat{0, 3, 0, 3}:unit(), half * quarter:inverse(),
                        quat.identity():slerp(quat.axis_angle({0, 1, 0}, 2), math.pi / 4)} do
    near(math.abs(same:dot(quarter)), 1, 1e-6)
  end
  assert(half == quat{0, 1, 0, 0} and half.x + half.y + half.z + half.w == half[2])
  equal(vec(1, 2, 3) * vec(2, 3, 4) / vec(2, 2, 2), {1, 3, 6})
  equal({json.encode(json.array()), json.encode(json.decode("[]"))}, {"[]", "[]"})
  assert(not pcall(equal, {1}, {2}, "unequal") and not pcall(near, 1, 2, 0.5))
end)

test.case("a scene and its level", function()
  test.load("scene.json", {params = {laps = 5}, seed = 9})
  equal({world.name(), world.value("laps"), test.state().seed}, {"main", "5", 9})
  equal(world.marker("start"),
        {name = "start", position = {0, 0, -10}, rotation = {0, 1, 0, 0}, tag = "spawn", data = "north"})
  -- The level is doubled, turned half round, and moved to x = 100.
  near(world.marker("yard/Spawn").position, {100, 2, -6}, 1e-4)
  equal({json.decode(world.marker("yard/Spawn").data), #world.markers("spawn")}, {{team = "red"}, 2})
  local rock, crate = world.body("yard/Rock"), world.body("yard/Crate")
  equal({rock.motion, rock.shape.type, rock.friction}, {"static", "mesh", 0.25})
  equal({crate.motion, crate.mass, crate.visual}, {"dynamic", 10, "level.gltf?scale=2#Crate"})
  near(world.ray_cast{from = {95, 9, -1}, to = {95, 0, -1}}.hit.point.y, 4, 1e-3)
  equal({world.body("yard/Prop").mass, world.body("yard/Khronos").mass}, {1, 4})
  assert(world.body("yard/Godot").motion == "kinematic" and world.body("yard/Fern") == nil)
  near(world.body("flail/head").position, {9, 5, 0}, 1e-4)
  equal(world.body("parcel").shape.half_extents, {0.5, 0.5, 0.5})
  local belt, bead, car = world.body("belt"), world.body("bead"), world.body("car")
  equal({belt.surface_velocity, belt.one_way, bead.lock_position}, {{2, 0, 0}, {0, 1, 0}, {true, false, true}})
  equal({car.center_of_mass, car.inertia, car.vehicle.engine.gears}, {{0, -0.125, 0}, {1600, 1800, 400}, {3, 2}})
end)

test.case("mechanics", function()
  test.load("scene.json")
  test.step(120)
  -- The servo bears 2 kg on an arm of 1 m, and so sags by that torque over its stiffness.
  local servo = world.joint_state{joint = "servo"}
  near({servo.position, servo.speed}, {0.5 - 20 * math.cos(0.5) / 2000, 0}, 0.01)
  near(servo.force, 20, 1)
  near(servo.torque, 20 * math.cos(0.5), 1)
  near(world.body("turret").angular_velocity, {0, 2, 0}, 0.05)
  near(world.body("raft").position.y, 10, 0.02, "half as dense as the water")
  near({world.body("lift").position.y, world.body("ghost").position.y}, {2.2, 5}, 0.02)
  local impulse = 0
  for _, contact in ipairs(world.contacts{body = "parcel"}.contacts) do
    near({contact.body, contact.point.y, contact.normal}, {world.body("floor").id, 0, {0, 1, 0}}, 0.03)
    impulse = impulse + contact.impulse
  end
  near(impulse, 3 * 10 / 60, 0.05)

  local wheel = world.body("car").wheels[3]
  near({wheel.travel, wheel.steer, wheel.spin, wheel.slip}, {300 * 10 / 30000, 0, 0, 0}, 0.02)
  assert(wheel.grounded and world.memory("car").fuel == 40)
  world.drive{body = "car", throttle = -1}
  world.move_to{body = "lift", position = {70, 5, 0}, ticks = 10}
  world.remove_field("tank")
  world.set{body = "ghost", enabled = true, mass = 2, gravity_scale = 0}
  world.explode{position = {74, 5, 0}, radius = 2, impulse = 8}
  test.step(30)
  local car = world.body("car")
  assert(car.gear == -1 and car.rpm >= 900 and car.velocity.z > 0.5 and world.body("raft").velocity.y < -4)
  near({world.body("lift").position.y, world.body("ghost").velocity}, {5, {2, 0, 0}}, 0.02)
end)

test.case("the control script", function()
  test.load("scene.json")
  local ann = test.join("Ann")
  ann:input{move = {1, 0, 0}, aim = {0, 0, 1}, held = 0, pressed = tuning.dash, axes = {0.5, 0, 0, 0}, lag = 3}
  test.step(20)
  local runner = body_of(ann)
  near({runner.velocity, runner.ground_normal}, {{2, 0, 0}, {0, 1, 0}}, 0.02)
  assert(runner.ground == world.body("floor").id and runner.character_settings.acceleration == 40)
  equal(world.memory(runner.id), {ticks = 20, lean = 0.5, grounded = true, stunned = false})
  near(test.state().lag, 3, 1)
  world.set_memory(runner.id, "stunned", nil)
  ann:input{jump = 4}
  assert(test.step_until(function() return not body_of(ann).grounded end, 5) <= 2)
  assert(world.memory(runner.id).stunned == nil)

  -- The probe gives 1 m/s by an impulse, and as much by a force, once it has released the rail's motor.
  local puck = world.spawn({shape = ball, position = {0, 3, 0}, mass = 2}, ann)
  world.add_joint({name = "rail", type = "slider", a = puck, anchor = {0, 3, 0}, axis = {1, 0, 0},
                   motor = {max_force = 1e4}}, ann)
  ann:input{body = puck, pressed = tuning.probe}
  test.step()
  equal(ann.refusal, nil)
  near(world.body(puck).velocity.x, 2, 0.02)

  world.set{body = "car", owner = ann.id}
  ann:input{body = world.body("car").id, axes = {0, 1, 0, 0}}
  test.step_until(function() return world.body("car").velocity.z < -1 end)
end)

test.case("players and matches", function()
  test.load("scene.json")
  local ann = test.join{name = "Ann", role = "player", account = "12", claims = {rank = "gold", team = "red"}}
  local bob, cy = test.join{name = "Bob", team = "blue"}, test.join("Cy")
  equal(ann:received("welcome"), {{topic = "welcome", data = "12/gold/red"}})
  assert(ann.id == 1 and not ann.bot and ann:sees("stash") and not bob:sees("stash"))
  world.set_team(bob, "red")
  assert(bob.team == "red" and bob:sees("stash"))
  world.set{body = "stash", remove = {"visible_to"}}
  assert(cy:sees("stash") and cy:command{type = "spawn_prefab", prefab = "prop", position = {0, 9, 0}}.body)
  local done, reason = cy:command{type = "spawn_prefab", prefab = "flail"}
  assert(done == false and #reason > 0)

  assert(ann:message("draw") and ann:message("match", "final") and bob:message("resign"))
  cy:leave()
  test.reload()
  test.step()
  assert(not (ann.present or bob.present or cy.present) and #test.requests() == 4)
  local match, move, kick = test.requests("create_world")[1], test.requests("move_player")[1], test.requests("kick")[1]
  equal({match.type, match.name, match.scene, match.if_missing}, {"create_world", "final", "match", true})
  equal({move.player, move.world, move.team, kick.player, kick.reason}, {ann.id, "final", "red", bob.id, "resigned"})
  equal({test.result(), test.requests("finish")[1].result}, {{loser = "Bob"}, {loser = "Bob"}})

  local robo = world.players()[1]
  equal({#world.players(), robo.bot, robo.name, robo.team}, {1, true, "Robo", "blue"})
  world.kick(robo)
  test.step()
  equal({#world.players(), #world.bodies("runner")}, {0, 0})

  test.load("match.json", {params = match.params, seed = match.seed})
  test.join{name = "Ann", team = move.team}
  equal({world.value("terms"), world.value("team")}, {"duel 5", "red"})
end)
