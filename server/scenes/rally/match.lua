-- The course of a match. It is always in one phase:
--   kick-off  the cars wait on their spots for a countdown
--   play      the clock runs
--   goal      a goal is celebrated
--   over      the result is shown, and then the next match begins
local cars = require("rally.cars")
local clock = require("lib.clock")
local pads = require("rally.pads")
local pitch = require("rally.pitch")
local places = require("lib.places")

local match = {}

local SECONDS = {["kick-off"] = 3, goal = 3, over = 7}
local HARD_HIT = 12 -- m/s

local function enter(phase)
  state.phase, state.phase_ends = phase, SECONDS[phase] and clock.after(SECONDS[phase])
  world.set_value("phase", phase)
end

local function set_score(team, goals)
  state.score[team] = goals
  world.set_value(team, goals)
end

local function leader()
  if state.score.red == state.score.blue then return nil end
  return state.score.red > state.score.blue and "red" or "blue"
end

local function kick_off()
  cars.line_up()
  pads.restore_all()
  local centre = world.marker("centre").position
  world.set{body = "ball", enabled = true, position = centre, velocity = {0, 0, 0}, angular_velocity = {0, 0, 0}}
  state.last_touch = {}
  enter("kick-off")
  -- The control script holds the cars until this tick. Clients know it in advance, so they predict the start.
  world.set_value("start_tick", state.phase_ends)
end

function match.begin()
  state.matches, state.score, state.goals, state.overtime = state.matches + 1, {}, {}, false
  set_score("red", 0)
  set_score("blue", 0)
  world.set_value("overtime", nil)
  clock.set(state.seconds)
  kick_off()
end

function match.start(seconds, overtime_seconds)
  assert(type(seconds) == "number" and seconds > 0, "seconds must be a number above 0")
  assert(type(overtime_seconds) == "number" and overtime_seconds >= 0, "overtime must be a number, 0 or more")
  state.seconds, state.overtime_seconds, state.matches = seconds, overtime_seconds, 0
  match.begin()
end

local function finish()
  local winner, score = leader(), state.score
  local result = {winner = winner or "draw", score = score, goals = json.array(state.goals), overtime = state.overtime}
  world.finish(result, {again = true})
  local verdict = winner and winner:gsub("^.", string.upper) .. " wins" or "A draw"
  local most, fewest = math.max(score.red, score.blue), math.min(score.red, score.blue)
  world.broadcast("result", string.format("%s, %d to %d", verdict, most, fewest))
  enter("over")
end

local function time_is_up()
  if leader() or state.overtime or state.overtime_seconds == 0 then return finish() end
  state.overtime = true
  world.set_value("overtime", "next goal wins")
  clock.set(state.overtime_seconds)
  kick_off()
end

-- The ball has met another body.
function match.touch(other, contact)
  local place = places.of(other.owner)
  if not place then return end
  state.last_touch[place.team] = place.name
  if contact.speed > HARD_HIT then world.broadcast("hit", {position = contact.point}) end
end

-- The ball has entered "red goal" or "blue goal". The scorer is the last of the other team to have touched it.
function match.goal(trigger)
  if state.phase ~= "play" then return end
  local team = pitch.teams[trigger.name:match("%a+")].rival
  local scorer = state.last_touch[team]
  set_score(team, state.score[team] + 1)
  table.insert(state.goals, {team = team, scorer = scorer})
  world.broadcast("goal", "Goal for " .. team .. (scorer and ", by " .. scorer or ""))

  local position = world.body("ball").position
  world.set{body = "ball", enabled = false}
  world.explode{position = position, radius = 22, impulse = 4000}
  world.broadcast("blast", {position = position, color = pitch.teams[team].colour})
  enter("goal")
end

local function count_down()
  local ticks = state.phase_ends - world.tick()
  if ticks % world.tick_rate() ~= 0 then return end
  world.broadcast("countdown", ticks > 0 and string.format("%d", ticks // world.tick_rate()) or "Go!")
end

function match.tick()
  if state.phase == "play" and clock.tick() then time_is_up() end
  if state.phase == "kick-off" then count_down() end
  if not state.phase_ends or world.tick() < state.phase_ends then return end

  if state.phase == "kick-off" then
    enter("play")
  elseif state.phase == "over" then
    match.begin()
  elseif state.overtime then
    finish()
  else
    kick_off()
  end
end

return match
