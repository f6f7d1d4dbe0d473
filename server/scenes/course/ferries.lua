-- The moving platforms. Each goes to the marker of its own name and back, and rests at both ends.
-- Clients predict a round of moves that repeats, so a runner rides one without corrections.
local clock = require("lib.clock")

local ferries = {}

local rest_seconds = 0.5

function ferries.start()
  state.ferries = {}
  for index, marker in ipairs(world.markers("ferry")) do
    local from, seconds = world.body(marker.name).position, json.decode(marker.data).seconds
    state.ferries[index] = {name = marker.name, from = from, to = marker.position, seconds = seconds, due = 0}
  end
end

function ferries.tick()
  for _, ferry in ipairs(state.ferries) do
    if world.tick() >= ferry.due then
      world.move_to{body = ferry.name, position = ferry.to, ticks = clock.after(ferry.seconds) - world.tick()}
      ferry.from, ferry.to, ferry.due = ferry.to, ferry.from, clock.after(ferry.seconds + rest_seconds)
    end
  end
end

return ferries
