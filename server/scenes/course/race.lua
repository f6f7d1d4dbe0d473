-- A race goes through the phases "countdown", "race" and "over", and then the next one begins.
local clock = require("lib.clock")
local places = require("lib.places")
local runners = require("course.runners")
local standings = require("course.standings")

local race = {}

local countdown_seconds, podium_seconds = 3, 7

local function enter(phase, seconds)
  state.phase, state.due = phase, seconds and clock.after(seconds)
  world.set_value("phase", phase)
end

function race.begin()
  enter("countdown", countdown_seconds)
  state.ranked = {}
  clock.set(state.seconds)
  world.set_value("start_tick", state.due)
  world.set_value("leader", nil)
  for _, runner in ipairs(places.all()) do
    runner.checkpoint, runner.finished, runner.rank = 0, nil, nil
    runners.stand(runner)
    standings.tell(runner, "Get ready")
  end
end

-- A runner has entered the trigger of a checkpoint, or that of the finish.
function race.reach(runner, zone)
  if state.phase ~= "race" then return end
  if zone.tag == "finish" then
    runner.finished = true
  elseif zone.tag == "checkpoint" then
    runner.checkpoint = math.max(runner.checkpoint, tonumber(zone.name:match("%d+")))
  end
end

-- Gives a runner the next rank. One that did not finish has no time.
local function rank(runner)
  local seconds = runner.finished and math.floor((state.seconds - clock.left()) * 100 + 0.5) / 100 or nil
  table.insert(state.ranked, {name = runner.name, bot = runner.bot, checkpoint = runner.checkpoint, seconds = seconds})
  runner.rank = #state.ranked
  local how = seconds and ("in %.2f s"):format(seconds) or "out of time"
  standings.tell(runner, standings.ordinal(runner.rank) .. ", " .. how)
  if seconds then world.broadcast("finish", runner.name .. " is " .. runner.status) end
end

local function conclude()
  for _, runner in ipairs(standings.unranked()) do rank(runner) end
  for _, runner in ipairs(places.all()) do
    local podium = world.marker("Podium " .. runner.rank)
    if podium then runners.stand(runner, podium.position) end
  end
  local winner = state.ranked[1].name
  world.set_value("leader", winner)
  world.broadcast("result", winner .. " wins!")
  world.broadcast("confetti", {position = world.marker("Podium 1").position + vec(0, 2, 0)})
  world.finish({winner = winner, places = state.ranked}, {again = true})
  enter("over", podium_seconds)
end

local phases = {}

function phases.countdown()
  local seconds = (state.due - world.tick()) / world.tick_rate()
  if seconds % 1 == 0 then world.broadcast("countdown", seconds > 0 and ("%d"):format(seconds) or "Go!") end
  if seconds <= 0 then enter("race") end
end

function phases.race()
  local out_of_time = clock.tick()
  -- Of those who cross the line in the same tick, the one furthest past it comes first.
  local all_home = true
  for _, runner in ipairs(standings.unranked()) do
    if runner.finished then rank(runner) else all_home = false end
  end
  if out_of_time or all_home then return conclude() end
  if world.tick() % 15 == 0 then standings.show(state.ranked) end
end

function phases.over()
  if world.tick() < state.due then return end
  race.begin()
  phases.countdown()
end

function race.tick()
  -- Without bots the course can be empty. The next person to join begins a race.
  if not places.all()[1] then return end
  phases[state.phase]()
end

return race
