-- Fits `world` to a bot's script.
local native = ...

local kept = { memory = native.memory }
for name in ("body bodies value tick tick_rate ray_cast shape_cast overlap"):gmatch("%S+") do
  kept[name] = world[name]
end

world = setmetatable(kept, {
  __index = function(_, name) error("a bot that runs as a client has no world." .. tostring(name), 2) end,
})
