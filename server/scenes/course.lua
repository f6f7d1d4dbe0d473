-- An obstacle race. This file hands what happens in the world to the modules in course/.
-- Its parameters are `places`, the `seconds` that a race may last, and `bots`, which is false for none.
local ferries = require("course.ferries")
local moves = require("course.moves")
local places = require("lib.places")
local race = require("course.race")
local runners = require("course.runners")

places.define{spawn = runners.spawn, vacate = runners.drop_ragdoll, bot = require("course_bot")}

local viewer = {
  camera = {follow = "free", distance = 7, height = 1.5, pitch = 0.4},
  speed = moves.run_speed,
  predict_radius = 12, -- Bars, platforms and rivals are drawn at the player's own time, so a jump can be timed by eye.
  buttons = {{name = "Shove", key = "KeyE"}},
  meters = {{name = "Shove", memory = "charge", max = moves.shove_ticks}},
  effects = {
    shove = {type = "sparks", size = 0.8, seconds = 0.3, color = "#ffffff"},
    confetti = {type = "sparks", size = 5, seconds = 2, color = "#ffe14d"},
    splash = {type = "sparks", size = 4, color = "#ff4fa3"},
  },
  scoreboard = {"clock", "leader"},
  help = "Be first to the finish. Jump the striped bars, and stay out of the goo",
}

function rules.start(params)
  local count = params.places or 6
  places.start(count, params.bots)
  assert(count <= runners.most, "the course has at most " .. runners.most .. " places")
  state.seconds = params.seconds or 120
  world.set_value("viewer", viewer)
  ferries.start()
  race.begin()
end

function rules.join(player)
  -- The first person need not chase the bots: the race starts again. Later ones set out from the start at once.
  if places.join(player) and places.people() == 1 then race.begin() end
end

function rules.leave(player)
  places.leave(player)
end

function rules.allow()
  return false, "on the course you may only run, jump and shove"
end

function rules.input(player, input)
  if input.pressed & moves.shove_button == 0 then return end
  local runner = places.of(player)
  if not runner or input.body ~= runner.body or runner.ragdoll then return end
  -- The control script has just emptied the charge if it let the shove happen. Those who are home may not shove.
  if world.memory(runner.body).charge == 0 and not runner.finished then runners.shove(runner, input.aim) end
end

function rules.event(event)
  -- The level's bodies are older than any runner, so they are always `a`.
  local runner = event.b and event.b.tag == "runner" and places.of(event.b.owner)
  if not runner then return end
  if event.kind == "trigger_enter" then
    race.reach(runner, event.a)
  elseif event.kind == "contact_begin" and event.a.tag == "bar" then
    runners.knock_over(runner, world.body(event.a.id), event.point)
  end
end

function rules.tick()
  places.tick()
  ferries.tick()
  for _, runner in ipairs(places.all()) do runners.tick(runner) end
  race.tick()
end
