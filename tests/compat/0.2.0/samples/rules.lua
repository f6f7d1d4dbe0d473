-- Rules that use what is new in 0.2.0. rules_test.lua has the rest. A failed assertion is an error in the server's log.
local tuning = require("lib/tuning")

function rules.start(params, seed)
  state.laps, state.seed, state.joined = params.laps, seed, 0
  state.heading = quat.axis_angle({0, 1, 0}, 1)
  world.set_value("laps", params.laps)
  world.set_value("seed", seed)
  state.bot = world.add_bot{name = "Robo", team = "blue"}.id
  print("started")
end

function rules.join(player)
  state.joined = state.joined + 1
  local place = world.marker("start").position - vec(3 * state.joined, 0, 0)
  local body = world.spawn_prefab({prefab = "runner", name = "runner " .. state.joined, position = place}, player).body
  world.set_memory(body, "stunned", false)
  if player.bot then
    state.bot_body = body
    world.set_input(player, {body = body, move = {0, 0, -0.5}, axes = {0.25, 0, 0, 0}})
  else
    world.send(player, "welcome", player.account .. "/" .. (player.claims.rank or "") .. "/" .. player.team)
  end
end

function rules.event(event)
  if event.kind == "contact_begin" then world.set_value("heard", event.kind) end
end

function rules.input(player, input)
  if input.held == 4 then world.set_value("bot", "done") end
  if not player.bot then state.lag = world.tick() - input.moment end
end

function rules.resume()
  state.resumed_with = world.memory(state.bot_body).ticks
end

-- What a checkpoint must have kept, once the world has gone on for a while.
local function check_restored()
  assert(state.laps == 3 and state.seed == 7 and tuning.boost == 2)
  assert(math.abs(select(2, state.heading:to_axis_angle()) - 1) < 1e-6)
  local memory = world.memory(state.bot_body)
  assert(state.resumed_with > 0 and memory.ticks > state.resumed_with and memory.stunned == false)
  assert(memory.lean == 0.25 and math.abs(world.body(state.bot_body).velocity.z + 1) < 0.1)
  assert(math.type(world.memory("car").fuel) == "integer" and world.body("car").wheels[1].steer > 0.2)
  assert(math.abs(world.joint_state{joint = "servo"}.position - 0.5) < 0.05)
  assert(math.abs(world.joint_state{joint = "neck"}.position - 2 * math.acos(0.8)) < 0.1)
  assert(math.abs(world.joint_state{joint = "mount", axis = "angular_y"}.speed - 2) < 0.05)
  assert(math.abs(world.body("raft").position.y - 10) < 0.05 and math.abs(world.body("lift").velocity.y - 0.6) < 0.01)
  assert(world.body("stash").visible_to.teams[1] == "red" and #world.markers("spawn") == 2)
  assert(#world.spawn_prefab{prefab = "flail", position = {0, 20, 0}}.bodies == 2)
  world.remove_field("tether")
end

function rules.message(player, topic, data)
  if topic == "remember" then
    state.note = data
    world.spawn_prefab{prefab = "flail", name = "keepsake", position = {10, 10, 0}}
    world.set{body = "keepsake", shape = {type = "sphere", radius = 0.125}, visual = "gem"}
    world.explode{position = {10, 9, 0}, radius = 2, impulse = 1}
  elseif topic == "recall" then
    assert(state.note == data)
    check_restored()
  elseif topic == "borrow" then
    for name in data:gmatch("%S+") do world.set{body = name, owner = player.id} end
  elseif topic == "drain" then
    world.remove_field("tank")
  elseif topic == "draw" then
    world.draw_line({0, 0, 0}, {0, 1, 0}, 0xff0000, 2)
    world.draw_point({0, 2, 0}, 0x00ff00, 1)
  elseif topic == "match" then
    local terms = {name = data, scene = "match", params = {mode = "duel"}, seed = 5, if_missing = true}
    world.move_player(player, world.create_world(terms), "red")
  elseif topic == "resign" then
    world.finish({loser = player.name}, {again = true})
    world.kick(player, "resigned")
  end
end
