-- The globals `world` and `print`, as far as rules and control scripts share them.
local native = ...
local apply = native.apply

world = {
  apply = apply,
  body = native.body,
  bodies = native.bodies,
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

function print(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  native.log(table.concat(words, " "))
end
