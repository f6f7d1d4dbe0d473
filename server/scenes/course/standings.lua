-- Who is where in the race, and what the players are told of it.
local places = require("lib.places")
local runners = require("course.runners")

local standings = {}

function standings.ordinal(rank)
  return rank .. (({"st", "nd", "rd"})[rank] or "th")
end

-- The runners whom the race has not yet given a rank, furthest first. The course runs along -Z.
function standings.unranked()
  local list, z = {}, {}
  for _, runner in ipairs(places.all()) do
    if not runner.rank then
      list[#list + 1] = runner
      z[runner] = runners.position(runner).z
    end
  end
  table.sort(list, function(a, b) return z[a] < z[b] end)
  return list
end

-- Sets the line beside a player's meters, if it has changed.
function standings.tell(runner, status)
  if runner.status ~= status then world.send(runner.player, "status", status) end
  runner.status = status
end

-- `ranked` lists those who have finished, in order.
function standings.show(ranked)
  local running = standings.unranked()
  local checkpoints = #world.bodies("checkpoint")
  for index, runner in ipairs(running) do
    local rank = standings.ordinal(#ranked + index)
    local progress = ("checkpoint %d of %d"):format(runner.checkpoint, checkpoints)
    standings.tell(runner, ("%s of %d, %s"):format(rank, #ranked + #running, progress))
  end
  world.set_value("leader", (ranked[1] or running[1]).name)
end

return standings
