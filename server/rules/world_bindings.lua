-- The globals through which a script uses its world.
local native = ...
local apply, encode = native.apply, json.encode

rules, state = {}, {}
world = {
  apply = apply,
  body = native.body,
  bodies = native.bodies,
  players = native.players,
  value = native.value,
  tick = native.tick,
  tick_rate = native.tick_rate,
}

for _, kind in ipairs(native.command_types()) do
  world[kind] = function(keys, player)
    if type(keys) ~= "table" then error("world." .. kind .. " needs a table of the command's keys") end
    local command = { type = kind }
    for key, value in pairs(keys) do command[key] = value end
    return apply(command, player)
  end
end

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

function print(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  native.log(table.concat(words, " "))
end
