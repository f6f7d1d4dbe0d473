-- Fits `world` to a control script.
local native = ...

local kept = {}
for name in ("apply body bodies value tick tick_rate force torque impulse set move drive set_motor ray_cast shape_cast "
  .. "overlap contacts joint_state"):gmatch("%S+") do
  kept[name] = world[name]
end

function kept.emit(name, data)
  if data ~= nil and type(data) ~= "string" then data = json.encode(data) end
  native.emit(name, data or "")
end

world = setmetatable(kept, {
  __index = function(_, name) error("a control script has no world." .. tostring(name), 2) end,
})
