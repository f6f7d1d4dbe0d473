-- Car football. This file hands what happens in the world to the modules in rally/.
local cars = require("rally.cars")
local match = require("rally.match")
local pads = require("rally.pads")
local places = require("lib.places")

places.define{teams = {"red", "blue"}, spawn = cars.spawn, bot = require("rally_bot")}

function rules.start(params)
  local team_size = params.team_size or 2
  assert(team_size == 1 or team_size == 2 or team_size == 3, "team_size must be 1, 2 or 3")
  world.set_value("viewer", require("rally.viewer"))
  places.start(2 * team_size, params.bots)
  match.start(params.seconds or 180, params.overtime or 60)
end

function rules.join(player)
  local place = places.join(player)
  -- The first person to come gets a whole match, and not the end of one between bots.
  if place and places.people() == 1 then match.begin() end
end

rules.leave = places.leave

-- Driving is input, which the control script reads. So no client needs a command.
function rules.allow()
  return false, "in rally you may only drive"
end

function rules.event(event)
  if event.kind == "contact_begin" then
    if event.a.tag == "ball" then match.touch(event.b, event) end
    if event.b.tag == "ball" then match.touch(event.a, event) end
  elseif event.kind == "trigger_enter" then
    if event.a.tag == "goal" and event.b.tag == "ball" then match.goal(event.a) end
    if event.a.tag == "pad" then pads.collect(event.a, event.b) end
  end
end

function rules.tick()
  match.tick()
  pads.tick()
  places.tick()
end
