-- The functions of `world` for markers, matches, bots, teams, views and debug lines.
local native = ...
local encode = json.encode

for _, name in ipairs({ "name", "marker", "markers", "move_player", "kick", "add_bot", "set_input", "set_team", "set_view" }) do
  world[name] = native[name]
end

function world.create_world(keys)
  if type(keys) ~= "table" then error("world.create_world needs a table") end
  local wanted = {}
  for key, value in pairs(keys) do wanted[key] = value end
  if wanted.params ~= nil then wanted.params = encode(wanted.params) end
  return native.create_world(wanted)
end

function world.finish(result, options)
  options = options or {}
  if type(options) ~= "table" then error("world.finish's options must be a table, such as {again = true}") end
  for key, value in pairs(options) do
    if key ~= "again" or type(value) ~= "boolean" then error("world.finish's only option is again, which is true or false") end
  end
  native.finish(encode(result), options.again)
end

function world.draw_line(from, to, color, seconds) native.draw({ from = from, to = to, color = color, seconds = seconds }) end
function world.draw_point(at, color, seconds) native.draw({ from = at, to = at, color = color, seconds = seconds }) end
