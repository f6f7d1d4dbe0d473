-- Rules that use the whole script API. A failed assertion is an error in the server's log.
local sphere = {type = "sphere", radius = 0.5}

local function has(record, keys)
  for key in keys:gmatch("%S+") do assert(record[key] ~= nil, "no " .. key) end
end

local function use_library()
  local v = (vec(1, 2, 2) + vec{1, 2, 2} - vec(0, 0, 0)) * 2 / 4
  assert(v == vec(1, 2, 2) and v.x == 1 and v.y == 2 and v.z == v[3] and v:length() == 3)
  assert(vec(0, 5, 0):unit():dot(v) == 2 and vec(1, 0, 0):cross(vec(0, 1, 0)) == vec(0, 0, 1))
  assert(json.decode(json.encode{list = {1, "two"}}).list[2] == "two" and json.decode("{") == nil)
end

local function use_commands()
  local id = world.spawn{name = "probe", tag = "probe", shape = sphere, position = {-20, 5, 0}, mass = 2}
  world.impulse{body = id, impulse = {4, 0, 0}}
  world.force{body = "probe", force = vec(0, 1, 0), ticks = 2}
  world.torque{body = id, torque = {0, 1, 0}}
  world.apply{type = "set", body = id, position = {-20, 6, 0}}
  world.set_tag(id, "marked")
  world.set_data(id, {3})
  local body = world.body("probe")
  has(body, "motion trigger character rotation angular_velocity asleep grounded")
  assert(body.id == id and body.name == "probe" and body.data == "[3]" and body.owner == nil and body.mass == 2)
  assert(body.position.y == 6 and math.abs(body.velocity.x - 2) < 1e-6 and world.bodies("marked")[1] == id)

  local ray = world.ray_cast{from = {-20, 10, 0}, to = {-20, -1, 0}, all = true}
  has(ray.hit, "t point normal")
  assert(ray.hit.body == id and #ray.hits == 2)
  assert(world.shape_cast{shape = sphere, from = {-20, 10, 0}, to = {-20, 0, 0}}.hit.body == id)
  assert(world.overlap{shape = sphere, position = {-20, 6, 0}}.bodies[1] == id)

  local joint = world.add_joint{type = "hinge", a = id, anchor = {-20, 7, 0}, axis = {0, 0, 1}}
  world.set_motor{joint = joint, speed = 1, max_force = 1}
  world.remove_joint(joint)
  world.add_field{type = "spring", body = id, anchor = {-20, 7, 0}, stiffness = 1}
  world.move{body = "walker", velocity = {0, 0, 0}}
  world.despawn(id)
  assert(world.body(id) == nil and not pcall(world.despawn, id))
end

function rules.start()
  use_library()
  use_commands()
  assert(world.tick_rate() == 60 and #world.bodies() > 0)
  state.home = vec(1, 2, 3)
  state.self = state
  world.set_value("phase", 1)
  assert(world.value("phase") == "1")
  world.broadcast("started", {at = world.tick()})
  print("started")
end

function rules.resume()
  state.resumed = state.home:length() > 0 and state.self == state
end

function rules.tick(tick)
  assert(tick == world.tick())
end

function rules.event(event)
  has(event, "tick kind a")
  has(event.a, "id name tag")
  if event.kind ~= "contact_begin" then return end
  has(event, "b point normal speed impulse")
  world.set_value("heard", event.kind)
end

function rules.join(player)
  has(player, "id name role")
  assert(#world.players() > 0)
  local figure = {type = "capsule", start = {0, 0.5, 0}, ["end"] = {0, 1.5, 0}, radius = 0.5}
  world.spawn({tag = "avatar", shape = figure, position = {-2 * player.id, 0, -10}, character = {}}, player)
end

function rules.leave(player)
  has(player, "id name role")
end

function rules.allow(_, command)
  return command.type ~= "set_tag" or command.tag ~= "forbidden", "not that tag"
end

function rules.input(player, input)
  has(input, "move aim held pressed jump moment")
  if input.held == 1 and not state[player.id] then
    state[player.id] = true
    world.send(player, "input", "held")
  end
end

function rules.message(player, topic, data)
  if topic == "remember" then state.note = data end
  if topic == "recall" then return state.resumed == true and state.note == data, "the state was lost" end
  if topic == "echo" then world.send(player, topic, data) end
end
