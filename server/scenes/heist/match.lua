-- A match: its places, its clock and its result. `state.phase` goes from "ready" through "play" to "over".
local clock = require("lib.clock")
local places = require("lib.places")
local common = require("heist.common")
local crates = require("heist.crates")
local lives = require("heist.lives")
local stashes = require("heist.stashes")
local trips = require("heist.trips")
local viewer = require("heist.viewer")
local walls = require("heist.walls")
local weapons = require("heist.weapons")
local match = {}

local ready_seconds, result_seconds = 3, 6

places.define{teams = {"red", "blue"}, spawn = lives.spawn, vacate = crates.drop, bot = require("heist_bot")}

local function set_phase(phase)
  state.phase = phase
  world.set_value("phase", phase)
end

function match.start()
  set_phase("ready")
  state.starts_at = clock.after(ready_seconds)
  clock.set(state.params.seconds)
  places.start(2 * state.params.team_size, state.params.bots)
  crates.start()
  stashes.start()
  walls.start()
  weapons.start()
  viewer.show_match()
end

function match.join(player)
  local place = places.join(player)
  if place then
    world.send(player, "welcome", "You are in the " .. place.team .. " crew")
  elseif not player.bot then
    -- A watcher may have come with a team of its own choosing, and would see that team's stash.
    world.set_team(player, nil)
  end
end

match.leave = places.leave

function match.input(player, input)
  local place = places.of(player)
  if state.phase ~= "play" or not place or not lives.is_up(place) then return end
  if input.pressed & common.buttons.throw ~= 0 then crates.throw(place, input) end
  weapons.input(place, input)
end

local function finish()
  local red, blue = stashes.points("red"), stashes.points("blue")
  local winner = red > blue and "red" or blue > red and "blue" or "draw"
  set_phase("over")
  state.leave_at = clock.after(result_seconds)
  world.finish{winner = winner, red = red, blue = blue}
  local verdict = winner == "draw" and "A draw" or common.teams[winner].name .. " wins"
  world.broadcast("result", ("%s, %d to %d"):format(verdict, math.max(red, blue), math.min(red, blue)))
  world.broadcast("status", "The heist is over. Back to the lobby in a moment")
end

local phases = {}

function phases.ready(tick)
  if tick < state.starts_at then return end
  set_phase("play")
  world.broadcast("start", "Go!")
end

function phases.play()
  lives.tick()
  for _, place in ipairs(places.all()) do
    if lives.is_up(place) then crates.pick_up(place) end
  end
  crates.tick()
  stashes.tick()
  if clock.tick() then finish() end
end

function phases.over(tick)
  if tick < state.leave_at then return end
  trips.return_to_lobby()
  -- This is for whoever joins later, or could not be moved.
  state.leave_at = clock.after(result_seconds)
end

function match.tick(tick)
  places.tick()
  weapons.tick()
  walls.tick()
  phases[state.phase](tick)
end

return match
