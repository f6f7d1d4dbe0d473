-- The lobby: a terrace above the bank, from which everyone who is waiting is sent to a new match.
local clock = require("lib.clock")
local figures = require("heist.figures")
local trips = require("heist.trips")
local viewer = require("heist.viewer")
local lobby = {}

function lobby.start()
  state.arrivals = 0
  clock.set(state.params.wait)
  world.set_value("waiting", 0)
  viewer.show_lobby()
end

function lobby.join(player)
  if player.role == "spectator" then return end
  local spots = world.markers("lobby")
  figures.spawn(player, spots[state.arrivals % #spots + 1])
  state.arrivals = state.arrivals + 1
  viewer.status(player, "This is the lobby. The heist starts when the clock runs out")
end

-- The teams take turns, and a full match is followed by another. Spectators watch the last one.
local function start_matches(players, spectators)
  local match
  for index, player in ipairs(players) do
    if (index - 1) % (2 * state.params.team_size) == 0 then match = trips.new_match() end
    world.move_player(player, match, index % 2 == 1 and "red" or "blue")
  end
  for _, spectator in ipairs(spectators) do world.move_player(spectator, match) end
end

function lobby.tick()
  local players, spectators = {}, {}
  for _, player in ipairs(world.players()) do
    table.insert(player.role == "spectator" and spectators or players, player)
  end
  if world.value("waiting") ~= tostring(#players) then world.set_value("waiting", #players) end
  if #players == 0 then return clock.set(state.params.wait) end
  if not clock.tick() then return end
  start_matches(players, spectators)
  -- If a match could not start, its players are still here when the clock runs out again.
  clock.set(state.params.wait)
end

return lobby
