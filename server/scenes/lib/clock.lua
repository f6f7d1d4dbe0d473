-- A match's clock. It counts down, and is shown as the world's value "clock", such as "2:05".
local clock = {}

local function ticks_in(seconds)
  return math.floor(seconds * world.tick_rate() + 0.5)
end

-- The tick that comes so many seconds from now. Keep it in `state` to make a timer.
function clock.after(seconds)
  return world.tick() + ticks_in(seconds)
end

-- The seconds that are left.
function clock.left()
  return state.clock / world.tick_rate()
end

local function show()
  local seconds = math.ceil(clock.left())
  local text = string.format("%d:%02d", seconds // 60, seconds % 60)
  if world.value("clock") ~= text then world.set_value("clock", text) end
end

function clock.set(seconds)
  assert(type(seconds) == "number" and seconds >= 0 and seconds <= 86400, "the clock takes from 0 to 86,400 seconds")
  state.clock = ticks_in(seconds)
  show()
end

-- Call it in each tick in which the clock runs. It gives true when no time is left.
function clock.tick()
  state.clock = math.max(state.clock - 1, 0)
  show()
  return state.clock == 0
end

return clock
