-- The globals `rules` and `state`, and what only rules can do with `world`.
local native = ...
local apply, encode = world.apply, json.encode

rules, state = {}, {}
world.players, world.memory, world.set_memory = native.players, native.memory, native.set_memory

local function as_text(value)
  if value == nil or type(value) == "string" then return value or "" end
  return encode(value)
end

-- These take positional arguments instead of a table of keys.
function world.spawn(body, player) return apply({ type = "spawn", body = body }, player).body end
function world.add_joint(joint, player) return apply({ type = "add_joint", joint = joint }, player).joint end
function world.add_field(field) apply({ type = "add_field", field = field }) end
function world.remove_field(name) apply({ type = "remove_field", field = type(name) == "table" and name.field or name }) end
function world.despawn(body) apply({ type = "despawn", body = body }) end
function world.remove_joint(joint) apply({ type = "remove_joint", joint = joint }) end
function world.set_tag(body, tag) apply({ type = "set_tag", body = body, tag = tag }) end
function world.set_data(body, data) apply({ type = "set_data", body = body, data = as_text(data) }) end
function world.set_value(key, value) apply({ type = "set_value", key = key, value = as_text(value) }) end

function world.send(player, topic, data) native.post(topic, as_text(data), player) end
function world.broadcast(topic, data) native.post(topic, as_text(data)) end
